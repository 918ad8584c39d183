package server_test

import (
	"bytes"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/transfer"
	"example.com/leasebook/test/testenv"
)

// reservationsFile has a row for each "instrument person from to", between the facility's Hours.
func reservationsFile(f *testenv.Facility, rows ...string) string {
	file := bytes.NewBufferString("instrument,email,start,end\n")
	for _, row := range rows {
		var slug, name string
		var from, to int
		_, _ = fmt.Sscan(row, &slug, &name, &from, &to)
		fmt.Fprintf(file, "%s,%s@example.org,%s,%s\n", slug, name, f.Hour(from).Format(time.RFC3339), f.Hour(to).Format(time.RFC3339))
	}
	return file.String()
}

func nemoFiles(t *testing.T) testenv.Files {
	t.Helper()
	paths, err := filepath.Glob("testdata/nemo/*.json")
	testenv.RequireNoError(t, err)
	files := testenv.Files{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		testenv.RequireNoError(t, err)
		files[filepath.Base(path)] = string(data)
	}
	return files
}

func wantMentions(t *testing.T, got []string, parts ...string) {
	t.Helper()
	if len(got) != len(parts) {
		t.Fatalf("got %q, want %q", got, parts)
	}
	for i, part := range parts {
		if !strings.Contains(got[i], part) {
			t.Errorf("%q does not say %q", got[i], part)
		}
	}
}

func wantNobodyTold(f *testenv.Facility) {
	f.ExpectRowCount(0, "audit where tell_person or tell_staff")
}

func TestAnExportMovesToAnEmptyFacilityUnchanged(t *testing.T) {
	t.Parallel()
	old := testenv.New(t)
	old.CreateInstrument("tem", object{
		"name": "-80 freezer", "description": "=1+1\n<b>x</b>", "policy": object{"term": "1h30m0.5s", "renew_window": "1h", "walk_up": false, "retrain_after_months": 3},
		"recovery":  []object{{"name": "Park", "kind": "agent", "action": "park", "timeout": "90s", "always": true}},
		"questions": []object{{"text": "Gas?", "moment": "start", "kind": "choice", "choices": []string{"Ar", "N₂"}, "required": true}},
	})
	for _, step := range [][2]string{
		{"instruments", "name,retired,recovery\nVieux Spectromètre,yes,[]\n"},
		{"people", "email,name,role,badge,lab,active,runs,lost_badge\nzoe@example.org,\"Zoë \"\"Z\"\", Jr\",,0004518273; 007,@Optics,,tem,0099\nbo@example.org,=1+1,Staff,,,no,,\n"},
		{"qualifications", "instrument,email,level,expires\n-80 FREEZER,zoe@example.org,Expert,2099-06-30\n"},
		{"reservations", "instrument,email,start,end,note\ntem,ZOE@example.org,2099-03-04 09:00,2099-03-04 10:00,=1+1\nvieux-spectrometre,bo@example.org,2019-03-04T09:00:00.25Z,2019-03-04T10:00:00Z,'=kept\n"},
	} {
		old.Admin.Post("/import/"+step[0], step[1]).ExpectStatus(ok).ExpectFields(object{"imported": true, "left_out.total": 0})
	}
	if got, want := old.Admin.Get("/export/people").Body, "zoe@example.org,\"Zoë \"\"Z\"\", Jr\",researcher,0004518273; 007,'@Optics,true,tem,0099\n"; !strings.HasSuffix(got, want) {
		t.Errorf("the people are %s", got)
	}

	for _, format := range []string{"csv", "xlsx"} {
		t.Run(format, func(t *testing.T) {
			f := testenv.New(t)
			for _, kind := range transfer.Tables {
				export, file := "/export/"+string(kind), old.Admin.Get("/export/"+string(kind)+"?format="+format).Body
				f.Admin.Post("/import/"+string(kind), file).ExpectStatus(ok).ExpectFields(object{"left_out.total": 0})
				if got, want := f.Admin.Get(export).Body, old.Admin.Get(export).Body; got != want {
					t.Errorf("%s became\n%s\nfrom\n%s", kind, got, want)
				}
				logged := f.CountRows("audit")
				f.Admin.Post("/import/"+string(kind), file).ExpectStatus(ok).ExpectFields(object{"counts.0.added": 0, "counts.0.changed": 0})
				f.ExpectRowCount(logged, "audit")
			}
			f.ExpectRowCount(1, "instrument where name = '-80 freezer' and description like '=1+1%' and steps->0->>'action' = 'park' and questions->0->>'text' = 'Gas?'")
			f.ExpectRowCount(1, "person where name = '=1+1' and not active")
			f.ExpectRowCount(1, "claim")
			wantNobodyTold(f)
		})
	}
}

func TestAnImportWithAProblemChangesNothingAndNamesEach(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateResearcher("Ada")
	f.ExpectUnchanged(func() {
		file := "Our users\nName,E-mail,Role,Badge\nBo,bo@example.org,,0042\nCy,cy,,\nDi,di@example.org,boss,\nEd,ed@example.org,,0042\nBo,BO@example.org,,\n"
		wantMentions(t, f.Admin.Post("/import/people", file).ExpectErrorCode(refusal.Invalid).Get("violations").CollectText("detail"),
			"line 4, column B (E-mail)", "line 5, column C (Role)", "line 6, column D (Badge): The card 0042 is Bo’s", "line 7, column B (E-mail): bo@example.org is on line 3")

		file = reservationsFile(f, "tem ada -900 -898", "tem alex -899 -897", "sem ada 1 2", "tem nobody 3 4", "tem ada 6 5", "tem ada 10 900", "sem ada 3 4")
		wantMentions(t, f.Admin.Post("/import/reservations", file).ExpectErrorCode(refusal.Invalid).Get("violations").CollectText("detail"),
			"overlaps the reservation on line 2", "line 4, column A (instrument) (also line 8)", "line 5, column B", "line 6, column D", "31 days")

		f.Admin.Post("/import/instruments", "name,term\nSEM,9 h\n").ExpectErrorCode(refusal.Invalid).ExpectFields(object{"violations.0.field": "B (term)"})
		f.Admin.Post("/import/reservations?dry_run=true", reservationsFile(f, "tem ada 1 2")).ExpectStatus(ok).ExpectFields(object{"imported": false, "counts.0.added": 1})
	})
}

func TestImportedReservationsTakeOnlyTimeThatIsFree(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	ada.StartLease("tem", "Grid")
	ben.Post("/instruments/tem/queue", object{}).ExpectStatus(created)
	ada.Reserve(1, 2, "tem").ExpectStatus(created)
	ben.Post("/instruments/tem/holds", f.Span(3, 4)).ExpectStatus(created)
	f.Admin.Post("/instruments/tem/outages", f.Span(5, 6).With(object{"reason": "Service"})).ExpectStatus(created)

	rowIn := func(wait time.Duration) string {
		start := time.Now().Add(wait)
		return fmt.Sprintf("tem,alex@example.org,%s,%s\n", start.Format(time.RFC3339), start.Add(time.Hour).Format(time.RFC3339))
	}
	file := reservationsFile(f, "tem alex 1 2", "tem alex 3 4", "tem alex 5 6", "tem alex 6 7") + rowIn(time.Hour) + rowIn(5*time.Hour)
	clashes := []string{"the reservation", "the hold", "the outage", "the lease", "expected turn"}
	wantMentions(t, f.Admin.Post("/import/reservations", file).ExpectErrorCode(refusal.Invalid).Get("violations").CollectText("detail"), clashes...)
	report := f.Admin.Post("/import/reservations?skip_overlaps=true", file).ExpectStatus(ok).ExpectFields(object{"counts.0.added": 1})
	wantMentions(t, report.Get("left_out.items").CollectText("detail"), clashes...)
	ada.Reserve(6, 7, "tem").ExpectErrorCode(refusal.Taken)

	// What has been cancelled since does not come back.
	imported := f.Admin.Reserve(6, 7, "tem").ExpectStatus(ok)
	f.Admin.Delete("/reservations/" + imported.ID()).ExpectStatus(noContent)
	f.Admin.Post("/import/reservations", reservationsFile(f, "tem alex 6 7")).ExpectStatus(ok).ExpectFields(object{"left_out.total": 1})
	ada.Reserve(6, 7, "tem").ExpectStatus(created)
}

func TestAReservationUnderWayIsKeptForItsOwnerInSilence(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	f.Admin.Post("/import/reservations", reservationsFile(f, "tem ada -100 -20")).ExpectStatus(ok)
	ben.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "reserved"})
	wantNobodyTold(f)
	ben.Post("/instruments/tem/leases", object{}).ExpectErrorCode(refusal.Taken)
	ada.StartLease("tem", "Grid")
	f.ExpectRowCount(1, "reservation where state = 'checked_in'")
}

func TestAnImportChangesPeopleButShutsNobodyOut(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateResearcher("Ada")
	report := f.Admin.Post("/import/people", "email,name,role,active\nADA@example.org,,staff,no\nalex@example.org,Alex,researcher,\n").ExpectStatus(ok)
	wantMentions(t, report.ExpectFields(object{"counts.0.changed": 1, "counts.0.unchanged": 1}).Get("left_out.items").CollectText("detail"), "does not deactivate", "stays an admin")
	f.ExpectRowCount(1, "person where name = 'Ada' and role = 'staff' and active")
	f.ExpectRowCount(1, "audit where type = 'person.changed'")
}

func TestAFacilityMovesInFromNEMO(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	report := f.Admin.Upload("/import/nemo", nemoFiles(t)).ExpectStatus(ok)
	wantList(t, report.Get("counts").CollectText("subject"), "instruments", "rules", "people", "cards", "qualifications", "projects", "reservations", "leases", "outages")
	wantList(t, report.Get("counts").CollectText("added"), "2", "2", "3", "2", "3", "2", "3", "2", "2")
	wantMentions(t, report.Get("left_out.items").CollectText("detail"),
		"any instrument", "cancelled", "Sam Ruiz overlaps", "of a room", "deactivated", "no email", "weekends", "has not ended", "no email")

	f.Admin.Get("/instruments/etcher").ExpectStatus(ok).ExpectFields(object{
		"state": "free", "policy.training_required": true, "policy.horizon_days": 21, "policy.min_length": "5h", "policy.max_length": "10h",
		"policy.check_in_window": "20m", "policy.retrain_after_months": 6,
	})
	f.Admin.Get("/instruments/furnace").ExpectStatus(ok).ExpectFields(object{"state": "out_of_service"})
	f.ExpectRowCount(1, "card join person p on p.id = person_id where number = '000042' and runs = '{furnace}'")
	f.ExpectRowCount(1, "qualification where instrument = 'etcher' and level = 'expert'")
	f.ExpectRowCount(1, "qualification where expires_at = '2019-07-01Z'")
	f.ExpectRowCount(1, "reservation where instrument = 'etcher' and state = 'booked' and note = 'Wafer 7'")
	f.ExpectRowCount(1, "lease a, lease b, instrument where a.started_at < b.started_at and a.token < b.token and b.token = last_token and b.state = 'released'")
	f.Admin.Get("/projects").ExpectStatus(ok).ExpectFields(object{"items.1.fund_code": "TF-7 / Physics", "items.1.valid_from": "2019-01-07"})
	f.ExpectRowCount(1, "project where valid_through < now() and name = 'Old sensors'")
	f.ExpectRowCount(3, "project_member")
	f.ExpectRowCount(3, "claim")
	f.ExpectRowCount(1, "audit where type = 'import.finished'")
	wantNobodyTold(f)

	// A second run leaves alone what was set here since.
	f.Admin.Patch("/instruments/etcher", object{"policy": object{"horizon_days": 7}}).ExpectStatus(ok)
	f.Admin.Get("/instruments").ExpectStatus(ok)
	f.ExpectUnchanged(func() { f.Admin.Upload("/import/nemo", nemoFiles(t)).ExpectStatus(ok) })
	f.Admin.StartLease("etcher", "Wafer")
}

func TestOnlyAdminsImportAndExportAndOnlySoMuch(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	sam := f.CreatePerson("Sam", account.Staff)
	sam.Post("/import/people", "email,name,role\nsam@example.org,Sam,admin\n").ExpectErrorCode(refusal.Forbidden)
	sam.Get("/export/people").ExpectErrorCode(refusal.Forbidden)
	browser := sam.SignIn()
	browser.Get("/admin/export/people.csv").ExpectStatus(http.StatusForbidden)
	browser.Upload("/admin/transfer", testenv.Files{"a.csv": "email\n"}, "kind", "people").ExpectStatus(http.StatusForbidden)

	_, err := transfer.ReadFile("large.csv", strings.NewReader("email,name\n"), 5)
	if refusal.CodeOf(err) != refusal.TooLarge {
		t.Errorf("a file past its limit gave %v", err)
	}
	// A body is read whole even where its start has been read for an idempotency key.
	long := "email,name\n" + strings.Repeat(",\n", 200_000) + "bo@example.org,Bo\n"
	f.Admin.WithHeader("Idempotency-Key", "once").Post("/import/people", long).ExpectStatus(ok).ExpectFields(object{"counts.0.added": 1})
}

func TestAnImportInTheBrowserIsPreviewedAndConfirmedOnAnyReplica(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	browser := f.Admin.SignIn()
	browser.Upload("/admin/transfer", testenv.Files{"empty.csv": ""}, "kind", "people").ExpectStatus(unfit).ExpectText("Give a file")

	path := browser.Upload("/admin/transfer", testenv.Files{"march.csv": "email,start,end\nalex@example.org,03/04/2099 09:00,03/04/2099 10:00\n"}, "kind", "reservations").URL.Path
	browser = browser.On(f.StartReplica())
	finished := func() (page *testenv.Page) {
		testenv.WaitUntil(t, "the run has finished", func() bool {
			page = browser.Open(path)
			return page.Header.Get("Refresh") == ""
		})
		return page
	}
	finished().ExpectText("no column for: instrument").Submit("/check", "zone", "Mars").ExpectStatus(unfit).ExpectText("“Mars” is not a time zone")
	finished().Submit("/check", "instrument", "tem")
	finished().ExpectText("line 2, column B (start)", "could be 4 March or 3 April").Submit("/check", "dates", "dmy")
	preview := finished().ExpectText("Ready to import", "Fri 3 Apr 2099 09:00–10:00, Alex")
	f.ExpectRowCount(0, "reservation")

	preview.Submit("/import")
	preview.Submit("/import")
	finished().ExpectText("Imported: 1 reservation added")
	f.ExpectRowCount(0, "upload_file")
	browser.Open("/log?all=1").ExpectText("Alex imported march.csv: 1 reservation added.")
	browser.Open("/admin/export/reservations.csv").ExpectText("\ufeffinstrument,", "tem,alex@example.org,2099-04-03T09:00:00Z")

	_, err := f.Pool.Exec(t.Context(), "update upload set report = null, seen_at = now() - interval '1 hour'")
	testenv.RequireNoError(t, err)
	finished().ExpectText("The server stopped")
}
