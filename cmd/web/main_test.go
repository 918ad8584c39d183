package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/leasebook/test/testenv"
)

// asCommand makes the test binary run main, so that the tests drive real processes with no second build.
const asCommand = "RUN_AS_LEASEBOOK"

func TestMain(m *testing.M) {
	if os.Getenv(asCommand) != "" {
		main()
		return
	}
	m.Run()
}

// shell runs commands with some variables, and with none of those that the developer has set.
type shell struct {
	t   *testing.T
	env []string
}

func (s shell) command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	testenv.RequireNoError(s.t, err)
	ctx, cancel := context.WithTimeout(context.Background(), 3*time.Minute)
	s.t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, self, args...)
	inherited := slices.DeleteFunc(os.Environ(), func(v string) bool {
		return strings.HasPrefix(v, "LEASEBOOK_") || strings.HasPrefix(v, "DATABASE_URL=")
	})
	cmd.Env = slices.Concat(inherited, s.env, []string{asCommand + "=1"})
	return cmd
}

// prints runs a command whose whole output must be one line that matches a pattern, and returns it.
func (s shell) prints(pattern string, args ...string) string {
	s.t.Helper()
	cmd := s.command(args...)
	cmd.Stderr = s.t.Output()
	out, err := cmd.Output()
	if err != nil || !regexp.MustCompile(`^`+pattern+`\n$`).Match(out) {
		s.t.Fatalf("%v printed %q and ended with %v, want %s", args, out, err, pattern)
	}
	return strings.TrimSpace(string(out))
}

// running is a command that serves.
type running struct {
	url string
	// stop interrupts it, and fails the test unless it ends well and has logged no error.
	stop func()

	t   *testing.T
	out *bufio.Scanner
}

func (s shell) serve(args ...string) *running {
	s.t.Helper()
	var logged bytes.Buffer
	cmd := s.command(args...)
	cmd.Stderr = &logged
	out, err := cmd.StdoutPipe()
	testenv.RequireNoError(s.t, err)
	testenv.RequireNoError(s.t, cmd.Start())
	r := &running{t: s.t, out: bufio.NewScanner(out), stop: sync.OnceFunc(func() {
		if err := errors.Join(cmd.Process.Signal(os.Interrupt), cmd.Wait()); err != nil || strings.Contains(logged.String(), "level=ERROR") {
			s.t.Errorf("%v ended with %v, and logged: %s", args, err, &logged)
		}
	})}
	s.t.Cleanup(r.stop)
	r.url = r.awaitAddress()
	r.get("/readyz", "", http.StatusOK)
	return r
}

// awaitAddress returns the next address that is printed.
func (r *running) awaitAddress() string {
	r.t.Helper()
	for r.out.Scan() {
		if address := regexp.MustCompile(`http://\S+`).FindString(r.out.Text()); address != "" {
			return address
		}
	}
	r.t.Fatal("the command printed no address")
	return ""
}

func (r *running) ask(path, key string) (status int, body string) {
	r.t.Helper()
	request, err := http.NewRequestWithContext(r.t.Context(), http.MethodGet, r.url+path, nil)
	testenv.RequireNoError(r.t, err)
	request.Header.Set("Authorization", "Bearer "+key)
	answer, err := http.DefaultClient.Do(request)
	testenv.RequireNoError(r.t, err)
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	testenv.RequireNoError(r.t, err)
	return answer.StatusCode, string(text)
}

// get fails the test unless a path answers with a status and has the texts.
func (r *running) get(path, key string, want int, texts ...string) {
	r.t.Helper()
	status, body := r.ask(path, key)
	if status != want || slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(body, text) }) {
		r.t.Errorf("%s answered %d, want %d with %q: %.1000s", path, status, want, texts, body)
	}
}
