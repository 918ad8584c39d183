package main

import (
	"errors"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/test/testenv"
)

const (
	anyPort  = "127.0.0.1:0"
	keyLine  = `lbk_\w+`
	linkLine = `http://127\.0\.0\.1:8080/password/\w+`
)

// dataDir is not under t.TempDir, which the postgres user cannot enter when the tests run as root.
func dataDir(t *testing.T) string {
	t.Helper()
	dir, err := os.MkdirTemp("", "leasebook-test-")
	testenv.RequireNoError(t, err)
	t.Cleanup(func() { testenv.RequireNoError(t, os.RemoveAll(dir)) })
	testenv.RequireNoError(t, os.Chmod(dir, 0o755))
	return filepath.Join(dir, "data")
}

func TestAFacilityOnThePrivateClusterOutlivesItsServer(t *testing.T) {
	t.Parallel()
	sh := shell{t, []string{"LEASEBOOK_DATA_DIR=" + dataDir(t)}}
	first := sh.serve("--listen", anyPort)
	setup := strings.TrimPrefix(first.awaitAddress(), first.url)
	first.get(setup, "", http.StatusOK, "Create the facility")

	sh.prints(linkLine, "person", "add", "--email", "alex@example.org", "--name", "Alex", "--role", "admin")
	alex := sh.prints(keyLine, "key", "create", "--email", "alex@example.org")
	first.get("/api/v1/me", alex, http.StatusOK, `"role":"admin"`)
	first.get(setup, "", http.StatusNotFound)
	first.stop()

	link := sh.prints(linkLine, "person", "add", "--email", "ada@example.org", "--name", "Ada", "--role", "researcher")
	ada := sh.prints(keyLine, "key", "create", "--email", "ADA@example.org")
	second := sh.serve("serve", "--listen", anyPort)
	second.get("/api/v1/people", alex, http.StatusOK, "Alex", "Ada")
	second.get("/api/v1/people", ada, http.StatusForbidden)
	second.get(strings.TrimPrefix(link, "http://"+defaultAddress), "", http.StatusOK, "Set the password")
}

func TestVariablesStandInForFlags(t *testing.T) {
	t.Parallel()
	unused := dataDir(t)
	sh := shell{t, []string{
		"DATABASE_URL=" + postgrestest.URL(t), "LEASEBOOK_DATA_DIR=" + unused, "LEASEBOOK_LISTEN=" + anyPort, "LEASEBOOK_API_RATE=1",
		"LEASEBOOK_EMAIL=sam@example.org", "LEASEBOOK_NAME=Sam", "LEASEBOOK_ROLE=staff",
	}}
	sh.prints(linkLine, "person", "add")
	sh.prints(`https://booking\.example\.org/password/\w+`, "person", "link", "--public-url", "https://booking.example.org/")
	key, server := sh.prints(keyLine, "key", "create"), sh.serve()
	server.get("/api/v1/me", key, http.StatusOK, `"role":"staff"`)
	testenv.WaitUntil(t, "the key is slowed", func() bool {
		status, _ := server.ask("/api/v1/me", key)
		return status == http.StatusTooManyRequests
	})
	if _, err := os.Stat(unused); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the data folder was touched although a URL is set: %v", err)
	}
}

func TestAMistakeIsExplainedOnStandardError(t *testing.T) {
	t.Parallel()
	sh := shell{t, []string{"DATABASE_URL=" + postgrestest.URL(t)}}
	for args, want := range map[string]string{
		"key create --email nobody@example.org":                     "Nobody has the address",
		"person add --email ada --name Ada":                         "Give an email address",
		"person add --email ada@example.org --name Ada --role boss": "researcher, staff or admin",
		"serve --listen " + anyPort + " --public-url booking":       "must be a scheme and a host",
	} {
		out, err := sh.command(strings.Fields(args)...).Output()
		if exit, ok := errors.AsType[*exec.ExitError](err); !ok || len(out) > 0 || !strings.Contains(string(exit.Stderr), want) {
			t.Errorf("%s printed %q and ended with %v, want an error about %q", args, out, err, want)
		}
	}
}

func TestTheDemoStartsInADatabaseOfItsOwn(t *testing.T) {
	t.Parallel()
	sh := shell{t, []string{"DATABASE_URL=postgres:///none?host=" + t.TempDir()}}
	sh.serve("demo", "--listen", anyPort, "--zone", "Asia/Kathmandu").get("/sign-in", "", http.StatusOK, "Sample Imaging Core", `action="/demo/`)
}

func TestTheVersionNeedsNoDatabase(t *testing.T) {
	t.Parallel()
	shell{t, []string{"LEASEBOOK_DATA_DIR=/dev/null/none"}}.prints(`leasebook \S+ \(go1\.\S+, \w+/\w+\)`, "--version")
}
