//go:build unix

package main

import (
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"example.com/leasebook/test/testenv"
)

type object = testenv.Object

const (
	ok  = http.StatusOK
	tem = "/instruments/tem"
)

// folder is where a test and its processes leave files for each other.
type folder struct {
	t    *testing.T
	path string
}

func newFolder(t *testing.T) folder { return folder{t, t.TempDir()} }

func (d folder) file(name string) string { return filepath.Join(d.path, name) }

func (d folder) write(name, text string) {
	d.t.Helper()
	testenv.RequireNoError(d.t, os.WriteFile(d.file(name), []byte(text), 0o600))
}

// read returns nothing for a file that is not there yet.
func (d folder) read(name string) string {
	text, _ := os.ReadFile(d.file(name))
	return string(text)
}

// await waits until a file has a text in it.
func (d folder) await(name, text string) {
	d.t.Helper()
	testenv.WaitUntil(d.t, name+" has "+text, func() bool { return strings.Contains(d.read(name), text) })
}

// untilFile is a line of shell that waits for a file, and gives up once the test's folder has gone.
func untilFile(name string) string {
	return "until [ -e " + name + " ]; do [ -e output ] || exit 99; sleep 0.05; done"
}

// process is leasebook, running in a folder. All that it prints is added to the file "output".
type process struct {
	folder
	cmd *exec.Cmd
}

func (d folder) start(args ...string) process {
	d.t.Helper()
	output, err := os.OpenFile(d.file("output"), os.O_CREATE|os.O_APPEND|os.O_WRONLY, 0o600)
	testenv.RequireNoError(d.t, err)
	defer output.Close()
	p := process{d, shell{t: d.t}.command(args...)}
	p.cmd.Dir, p.cmd.Stdout, p.cmd.Stderr = d.path, output, output
	testenv.RequireNoError(d.t, p.cmd.Start())
	d.t.Cleanup(func() {
		if p.kill(); d.t.Failed() {
			d.t.Logf("leasebook %s printed:\n%s", args[0], d.read("output"))
		}
	})
	return p
}

func (p process) signal(sig syscall.Signal) {
	p.t.Helper()
	testenv.RequireNoError(p.t, p.cmd.Process.Signal(sig))
}

func (p process) kill() {
	_ = p.cmd.Process.Kill()
	_ = p.cmd.Wait()
}

// exits fails the test unless the process ends with a code, having printed the texts.
func (p process) exits(code int, texts ...string) {
	p.t.Helper()
	if _ = p.cmd.Wait(); p.cmd.ProcessState.ExitCode() != code {
		p.t.Errorf("it ended with %v, want code %d", p.cmd.ProcessState, code)
	}
	for _, text := range texts {
		if !strings.Contains(p.read("output"), text) {
			p.t.Errorf("it did not print %q", text)
		}
	}
}
