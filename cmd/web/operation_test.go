//go:build unix

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/leasebook/test/testenv"
)

// observed is a server that logs requests as JSON and serves metrics.
type observed struct {
	process
	site, metrics *running
}

func startObserved(t *testing.T, place ...string) observed {
	t.Helper()
	p := newFolder(t).start(append([]string{"serve", "--listen", anyPort, "--metrics-listen", anyPort, "--log-format", "json", "--log-requests"}, place...)...)
	p.await("output", "Leasebook is at")
	found := regexp.MustCompile(`http://[\d.:]+`).FindAllString(p.read("output"), 2)
	return observed{p, &running{t: t, url: found[1]}, &running{t: t, url: found[0]}}
}

func (r *running) awaitStatus(path, key string, want int) {
	r.t.Helper()
	testenv.WaitUntil(r.t, fmt.Sprint(path, " answers ", want), func() bool {
		status, _ := r.ask(path, key)
		return status == want
	})
}

func TestLogsAndMetricsNameRoutesAndNoSecrets(t *testing.T) {
	t.Parallel()
	f := busyFacility(t)
	f.Stop()
	database := f.Pool.Config().ConnString() + "&password=hush-database"
	s := startObserved(t, "--database-url", database)
	s.site.get("/healthz", "", ok, "Alive.")
	if _, public := s.site.ask("/metrics", ""); strings.Contains(public, "leasebook_database_up") {
		t.Error("the metrics are on the public address")
	}
	for _, path := range []string{"/password/hush", "/setup/hush", "/feeds/hush", "/hush", "/sign-in?next=hush", "/api/v1/hush", "/api/v1/me"} {
		s.site.ask(path, "lbk_hush")
	}
	s.site.get("/api/v1"+tem, f.Admin.Key, ok)
	s.await("output", `"route":"/api/v1/instruments/{slug}"`)
	s.metrics.get("/metrics", "", ok, "leasebook_database_up 1", "leasebook_leases_active 1", "leasebook_queue_entries 1",
		`leasebook_http_requests_total{method="GET",route="/password/{secret}",status="404"} 1`, `route="/feeds/{secret}"`)

	// A deadline stays overdue while something else has its instrument's lock.
	conn, err := f.Pool.Acquire(t.Context())
	testenv.RequireNoError(t, err)
	defer conn.Release()
	_, err = conn.Exec(t.Context(), "begin; update instrument set due_at = now() - interval '1 hour'; commit and chain; select from instrument for update")
	testenv.RequireNoError(t, err)
	_, scrape := s.metrics.ask("/metrics", "")
	if !regexp.MustCompile(`\nleasebook_oldest_overdue_deadline_seconds 3[6-9]\d\d`).MatchString(scrape) {
		t.Errorf("no deadline is an hour overdue in %s", scrape)
	}
	_, err = conn.Exec(t.Context(), "rollback")
	testenv.RequireNoError(t, err)

	f.Exec("insert into goose_db_version (version_id, is_applied) values (999, true)")
	s.site.get("/readyz", "", http.StatusServiceUnavailable, "newer Leasebook")
	s.signal(syscall.SIGTERM)
	s.exits(0)
	shellOn(t, f).ends(1, []string{"serve", "--listen", anyPort}, "newer Leasebook", "migration 999")

	for line := range strings.Lines(s.read("output")) {
		if !json.Valid([]byte(line)) && !strings.HasPrefix(line, "Leasebook is at") {
			t.Errorf("this line is not JSON: %s", line)
		}
	}
	if all := s.read("output") + scrape; strings.Contains(all, "hush") || strings.Contains(all, f.Admin.Key) {
		t.Errorf("a secret is in the log or the metrics: %s", all)
	}
}

func TestAStoppingServerFinishesTheRequestsUnderWay(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Stop()
	s := startObserved(t, "--database-url", f.Pool.Config().ConnString())

	body, send := io.Pipe()
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, s.site.url+"/api/v1"+tem+"/leases", body)
	testenv.RequireNoError(t, err)
	// The client holds the body back until the handler asks for it.
	request.Header = http.Header{"Authorization": {"Bearer " + f.Admin.Key}, "Content-Type": {"application/json"}, "Expect": {"100-continue"}}
	go func() {
		_, _ = io.WriteString(send, "{")
		_ = s.cmd.Process.Signal(syscall.SIGTERM)
		for refuses := false; !refuses; {
			probe, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, s.site.url+"/healthz", nil)
			answer, err := http.DefaultClient.Do(probe)
			if refuses = err != nil; !refuses {
				answer.Body.Close()
			}
		}
		_, _ = io.WriteString(send, "}")
		send.Close()
	}()
	answer, err := (&http.Client{Transport: &http.Transport{ExpectContinueTimeout: 1 << 40}}).Do(request)
	testenv.RequireNoError(t, err)
	defer answer.Body.Close()
	if answer.StatusCode != http.StatusCreated {
		t.Errorf("the request under way was answered %s", answer.Status)
	}
	s.exits(0)
}

func TestPagesSayThatTheDatabaseIsAwayAndWorkOnItsReturn(t *testing.T) {
	t.Parallel()
	dir := dataDir(t)
	s, sh := startObserved(t, "--data-dir", dir), shell{t, []string{"LEASEBOOK_DATA_DIR=" + dir}}
	sh.prints(linkLine, "person", "add", "--email", "ada@example.org", "--name", "Ada")
	key := sh.prints(keyLine, "key", "create", "--email", "ada@example.org")
	pidFile, err := os.ReadFile(filepath.Join(dir, "postgres", "data", "postmaster.pid"))
	testenv.RequireNoError(t, err)
	lines := strings.Split(string(pidFile), "\n")
	postmaster, socketDir := lines[0], lines[4]
	backends := ask(t, "postgres:///leasebook?user=leasebook&port=5432&host="+url.QueryEscape(socketDir),
		"select string_agg(pid::text, ' ') from pg_stat_activity where backend_type = 'client backend'")
	send := func(signal syscall.Signal, pids string) {
		for pid := range strings.FieldsSeq(pids) {
			n, err := strconv.Atoi(pid)
			testenv.RequireNoError(t, err)
			_ = syscall.Kill(n, signal) // A backend may have ended.
		}
	}

	// A frozen database, like a cut network, gives no error.
	send(syscall.SIGSTOP, postmaster+" "+backends)
	func() {
		defer send(syscall.SIGCONT, postmaster+" "+backends)
		s.site.awaitStatus("/sign-in", "", http.StatusServiceUnavailable)
		s.site.get("/sign-in", "", http.StatusServiceUnavailable, "The database is busy or away")
		s.site.get("/api/v1/me", key, http.StatusServiceUnavailable, `"code":"busy"`)
		s.site.get("/readyz", "", http.StatusServiceUnavailable)
		s.site.get("/healthz", "", ok)
		s.metrics.get("/metrics", "", ok, "leasebook_database_up 0")
	}()
	s.site.awaitStatus("/api/v1/me", key, ok)

	send(syscall.SIGKILL, postmaster)
	s.await("output", "is being started again")
	s.site.awaitStatus("/readyz", "", ok)
	s.site.awaitStatus("/api/v1/me", key, ok)
	s.signal(syscall.SIGTERM)
	s.exits(0)
}
