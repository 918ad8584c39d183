package testenv

import (
	"bytes"
	"io"
	"mime/multipart"
	"net/http"
	"testing"
)

// Files maps the names of files to their contents.
type Files map[string]string

// form returns the files as a browser sends them, after some names and values of fields.
func (files Files) form(t testing.TB, pairs ...string) (contentType string, body *bytes.Buffer) {
	t.Helper()
	body = &bytes.Buffer{}
	form := multipart.NewWriter(body)
	for i := 0; i < len(pairs); i += 2 {
		RequireNoError(t, form.WriteField(pairs[i], pairs[i+1]))
	}
	for name, content := range files {
		part, err := form.CreateFormFile("files", name)
		RequireNoError(t, err)
		_, err = io.WriteString(part, content)
		RequireNoError(t, err)
	}
	RequireNoError(t, form.Close())
	return form.FormDataContentType(), body
}

// Upload posts files, with some names and values of other fields.
func (b *Browser) Upload(path string, files Files, pairs ...string) *Page {
	b.t.Helper()
	contentType, body := files.form(b.t, pairs...)
	return b.WithHeader("Content-Type", contentType).visit(http.MethodPost, path, body)
}

// Upload posts files as the parts of a form.
func (p *Person) Upload(path string, files Files) *Response {
	p.facility.t.Helper()
	contentType, body := files.form(p.facility.t)
	return p.WithHeader("Content-Type", contentType).Post(path, body.String())
}
