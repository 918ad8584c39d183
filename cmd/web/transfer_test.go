package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/leasebook/internal/postgres/postgrestest"
	"example.com/leasebook/test/testenv"
)

func TestImportAndExportOnTheCommandLine(t *testing.T) {
	t.Parallel()
	sh, dir := shell{t, []string{"DATABASE_URL=" + postgrestest.URL(t)}}, t.TempDir()
	write := func(name, content string) string {
		testenv.RequireNoError(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600))
		return filepath.Join(dir, name)
	}
	run := func(succeeds bool, says string, args ...string) {
		t.Helper()
		command := sh.command(args...)
		command.Stderr = nil
		if out, err := command.CombinedOutput(); (err == nil) != succeeds || !strings.Contains(string(out), says) {
			t.Errorf("%v ended with %v, and did not say %q: %s", args, err, says, out)
		}
	}
	people := write("people.csv", "Name;Email;Badge\nAda;ada@example.org;007\n")
	run(true, "dry run", "import", "people", people, "--dry-run")
	run(true, "1 person, 1 card added", "import", "people", people)
	run(true, "nothing new", "import", "people", people)
	run(true, "\nada@example.org,Ada,researcher,007,", "export", "people")
	run(false, "line 2, column A (email)", "import", "people", write("wrong.csv", "email,name\nbo,Bo\n"))

	write("users.json", "[]")
	write("tools.json", `[{"id": 1, "name": "Etcher"}]`)
	run(true, "1 instrument added", "import", "nemo", dir)
	calendar := write("etcher.ics", "BEGIN:VCALENDAR\nBEGIN:VEVENT\nDTSTART:20990304T090000Z\nDURATION:PT1H\nRRULE:FREQ=DAILY\nEND:VEVENT\nEND:VCALENDAR\n")
	run(true, "3 reservations added", "import", "reservations", calendar, "--instrument", "etcher", "--owner", "ada@example.org", "--until", "2099-03-06")

	testenv.RequireNoError(t, os.Truncate(people, 1<<30))
	run(false, "100 MB at most", "import", "people", people)
}
