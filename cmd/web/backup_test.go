//go:build unix

package main

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/test/testenv"
)

// ask returns the one value that a query gives, as text.
func ask(t *testing.T, url, query string) (value string) {
	t.Helper()
	pool, err := postgres.Open(t.Context(), url)
	testenv.RequireNoError(t, err)
	defer pool.Close()
	testenv.RequireNoError(t, pool.QueryRow(t.Context(), "select ("+query+")::text").Scan(&value))
	return value
}

func execute(t *testing.T, url, statement string) {
	t.Helper()
	pool, err := postgres.Open(t.Context(), url)
	testenv.RequireNoError(t, err)
	defer pool.Close()
	_, err = pool.Exec(t.Context(), statement)
	testenv.RequireNoError(t, err)
}

func TestAFacilityMovesToThePrivateClusterAndBack(t *testing.T) {
	t.Parallel()
	f, dir := busyFacility(t), newFolder(t)
	f.Admin.SignIn()
	f.Exec(`insert into charge (id, kind, person_id, used_at, used_until, month, amount, title, explanation)
		values ('c', 'item', $1, '2020-01-02', '2020-01-02', '2020-01-01', 12.5, 'Grids', '')`, f.Admin.ID)
	f.Exec("update books set open_from = '2020-02-01'")
	sem := f.Admin.Get("/instruments/sem").ExpectStatus(ok)
	leased, recovering := sem.Text("lease.token"), f.Admin.Get(tem).ExpectStatus(ok).Text("recovery.token")
	shellOn(t, f).ends(0, []string{"backup", dir.file("first")})
	if info, err := os.Stat(dir.file("first")); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is %v, %v, want it for its owner alone", info, err)
	}
	// What happens after the backup is lost, but its tokens and entries have been seen.
	f.Admin.ForceRelease(sem.Get("lease")).ExpectStatus(ok)
	origin := f.Pool.Config().ConnString()
	lostToken, lostEntry := ask(t, origin, "select max(last_token) from instrument"), ask(t, origin, "select max(id) from audit")

	private := shell{t, []string{"LEASEBOOK_DATA_DIR=" + dataDir(t)}}
	private.ends(0, []string{"restore", dir.file("first")}, "Restored.")
	server := private.serve("--listen", anyPort)
	server.get("/api/v1/instruments/sem/fence?token="+leased, f.Admin.Key, http.StatusConflict, "stale_token")
	server.get("/api/v1/instruments/tem/fence?token="+recovering, f.Admin.Key, http.StatusConflict, "stale_token")
	server.get("/api/v1/audit?type=lease.force_released", f.Admin.Key, ok, "restored from a backup")
	private.ends(1, []string{"restore", dir.file("first")}, "needs an empty database")
	private.ends(0, []string{"backup", dir.file("second")})
	server.stop()

	url := postgrestest.EmptyURL(t)
	moved := shell{t, []string{"DATABASE_URL=" + url + "&pool_max_conns=1"}}
	moved.ends(0, []string{"restore", dir.file("second")})
	moved.ends(0, []string{"check"})
	for query, want := range map[string]string{
		"select count(*) from lease where state = 'active'":                                  "0",
		"select count(*) from recovery where completed_at is null and token > " + lostToken:  "2",
		"select count(*) from audit where type = 'facility.restored' and id > " + lostEntry:  "2",
		"select count(*) from sessions":                                                      "0",
		"select count(*) from claim where kind = 'reservation'":                              "2",
		"select sum(amount) from charge":                                                     "12.5",
		"select count(*) from pg_trigger where tgname = 'closed_month' and tgenabled <> 'D'": "2",
	} {
		if got := ask(t, url, query); got != want {
			t.Errorf("%s gives %s, want %s", query, got, want)
		}
	}
}

func TestARestoreThatWasCutShortKeepsServersOutUntilItIsFinished(t *testing.T) {
	t.Parallel()
	f, dir := busyFacility(t), newFolder(t)
	// A migration of a later release stops the restore after the rows are in.
	f.Exec("insert into goose_db_version (version_id, is_applied) values (999, true)")
	shellOn(t, f).ends(0, []string{"backup", dir.file("newer")})
	shellOn(t, f).ends(0, []string{"backup", dir.file("other")})
	dir.write("other", dir.read("other")+"\x00")

	url := postgrestest.EmptyURL(t)
	sh := shell{t, []string{"DATABASE_URL=" + url}}
	sh.ends(1, []string{"restore", dir.file("newer")}, "newer Leasebook")
	sh.ends(1, []string{"serve", "--listen", anyPort}, "was cut short")
	execute(t, url, "delete from goose_db_version where version_id = 999")
	sh.ends(1, []string{"restore", dir.file("other")}, "needs an empty database")
	sh.ends(0, []string{"restore", dir.file("newer")})
	if active := ask(t, url, "select count(*) from lease where state = 'active'"); active != "0" {
		t.Errorf("%s leases are still active", active)
	}
}

func TestAFailedBackupOrRestoreLeavesNothingHalfDone(t *testing.T) {
	t.Parallel()
	url, dir, tools := postgrestest.URL(t), newFolder(t), newFolder(t)
	full := shell{t, []string{"DATABASE_URL=" + url + "&password=hunter2"}}
	full.ends(0, []string{"backup", dir.file("good")})
	good := dir.read("good")

	major := ask(t, url, "current_setting('server_version_num')::int / 10000")
	tools.write("pg_dump", `#!/bin/sh
		[ "$1" = --version ] && echo "pg_dump (PostgreSQL) `+major+`.0" && exit
		echo "$@" > "$0.arguments"; echo "$PGPASSWORD" > "$0.password"
		echo half > "${3#--file=}"; echo "the disk is full" >&2; exit 1`)
	testenv.RequireNoError(t, os.Chmod(tools.file("pg_dump"), 0o700))
	shell{t, append(full.env, "PATH="+tools.path)}.ends(1, []string{"backup", dir.file("good")}, "the disk is full")
	if arguments := tools.read("pg_dump.arguments"); strings.Contains(arguments, "hunter2") || tools.read("pg_dump.password") != "hunter2\n" {
		t.Errorf("the password must go by the environment alone, and the arguments were %s", arguments)
	}

	empty := shell{t, []string{"DATABASE_URL=" + postgrestest.EmptyURL(t)}}
	empty.ends(1, []string{"backup", dir.file("good")}, "no facility to back up")
	if files, _ := filepath.Glob(dir.file("*")); len(files) != 1 || dir.read("good") != good {
		t.Errorf("the failed backups changed the good one, or left files: %v", files)
	}

	dir.write("text", "email,name\n")
	empty.ends(1, []string{"restore", dir.file("text")}, "read the backup")
	dir.write("torn", good[:len(good)-100])
	empty.ends(1, []string{"restore", dir.file("torn")}, "nothing was restored")
	empty.ends(0, []string{"restore", dir.file("good")})
}
