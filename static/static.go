// Package static holds the stylesheet, the scripts and the libraries that the pages load. They are
// served under a hash of their contents, so browsers can keep them for good.
//
// lib has htmx 4.0.1, Event Calendar 5.10.1 and a choice of Lucide 1.94.0 icons, with their licences.
// icons has icon.svg as the pictures that phones want for their home screens and notifications.
package static

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"regexp"
	"strings"
	"sync"
)

//go:embed *.css *.js *.svg icons lib
var files embed.FS

// prefix has one hash for all files, so that the scripts can import one another by name.
var prefix = sync.OnceValue(func() string {
	sum := sha256.New()
	eachFile(func(_ string, content []byte) { sum.Write(content) })
	return fmt.Sprintf("/static/%x/", sum.Sum(nil)[:5])
})

// packed has the files compressed once, and so harder than a page can be.
var packed = sync.OnceValue(func() map[string][]byte {
	all := map[string][]byte{}
	packer, _ := gzip.NewWriterLevel(nil, gzip.BestCompression)
	eachFile(func(name string, content []byte) {
		var out bytes.Buffer
		packer.Reset(&out)
		_, _ = packer.Write(removeComments(name, content))
		packer.Close()
		all[name] = out.Bytes()
	})
	return all
})

// commentLine matches a line of JavaScript that has only a comment.
var commentLine = regexp.MustCompile(`(?m)^ *// .*$`)

// removeComments empties the comment lines of a script outside lib, and keeps its line numbers. It does
// not parse JavaScript, so no line of a template literal may begin with "// ".
func removeComments(name string, content []byte) []byte {
	if path.Dir(name) != "." || path.Ext(name) != ".js" {
		return content
	}
	return commentLine.ReplaceAll(content, nil)
}

func eachFile(visit func(name string, content []byte)) {
	_ = fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, _ error) error {
		if content, err := files.ReadFile(name); err == nil {
			visit(name, content)
		}
		return nil
	})
}

// URL returns the address of a file.
func URL(name string) string { return prefix() + name }

// LastingURL returns an address of a file that upgrades leave alone. Phones ask their owners to
// approve an installed app anew when its icon seems to have changed.
func LastingURL(name string) string { return "/static/any/" + name }

// ServeWorker answers with the service worker, which has to be at the root to serve all pages.
func ServeWorker(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	http.ServeFileFS(w, r, files, "worker.js")
}

// Serve answers a request under /static/HASH/. A page from before an upgrade asks under an old hash:
// it gets today's file, which must then not be kept.
func Serve(w http.ResponseWriter, r *http.Request) {
	_, name, _ := strings.Cut(strings.TrimPrefix(r.URL.Path, "/static/"), "/")
	if info, err := fs.Stat(files, name); err != nil || info.IsDir() {
		http.NotFound(w, r)
		return
	}
	if strings.HasPrefix(r.URL.Path, prefix()) {
		w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	w.Header().Set("Vary", "Accept-Encoding")
	if !strings.Contains(r.Header.Get("Accept-Encoding"), "gzip") {
		http.ServeFileFS(w, r, files, name)
		return
	}
	w.Header().Set("Content-Type", cmp.Or(mime.TypeByExtension(path.Ext(name)), "text/plain; charset=utf-8"))
	w.Header().Set("Content-Encoding", "gzip")
	_, _ = w.Write(packed()[name])
}
