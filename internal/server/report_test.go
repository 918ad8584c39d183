package server_test

import (
	"encoding/csv"
	"net/http"
	"slices"
	"strings"
	"testing"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/report"
	"example.com/leasebook/test/testenv"
)

const march2024 = "from=2024-03-01&to=2024-03-31"

// pastLeases gives somebody a lease of 5 h on each of the first 20 days of March 2024.
func pastLeases(f *testenv.Facility, slug string, who *testenv.Person) {
	f.Exec(`insert into lease (id, instrument, person_id, token, state, sample, renewals, warned, started_at,
			warn_at, expires_at, grace_until, lapses_at, claimed_until, ended_at, force_reason)
		select $1 || n, $1, $2, n, 'released', '', 1, false, t - interval '5 hours', t, t, t, t, t, t, ''
		from generate_series(0, 19) n, lateral (select timestamptz '2024-03-01 14:00Z' + n * interval '24 hours') _(t)`, slug, who.ID)
}

func TestAReportIsTheSameAsPageFileAndJSON(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"name": "=1+1"})
	pastLeases(f, "tem", f.CreateResearcher("Ada"))
	f.Admin.Get("/report?" + march2024).ExpectStatus(ok).ExpectFields(object{
		"from": "2024-03-01", "total.used_hours": 100, "total.open_hours": 735, "rows.0.key": "tem", "rows.0.leases": 20, "week.9.used_hours": 3,
	})

	browser := f.Admin.SignIn()
	browser.Open("/reports?"+march2024).ExpectText("1 Mar 2024 to 31 Mar 2024", "100.0 h", "735.0 h", "14%")
	rows, err := csv.NewReader(strings.NewReader(strings.TrimPrefix(browser.Open("/reports.csv?"+march2024).Body, "\ufeff"))).ReadAll()
	testenv.RequireNoError(t, err)
	if want := []string{"'=1+1", "100.00", "0.00", "635.00", "100.00", "735.00", "13.61", "20"}; len(rows) != 2 || !slices.Equal(rows[1], want) {
		t.Errorf("the file has %q", rows)
	}
	for _, topic := range new(report.Report).Topics() {
		for _, by := range report.Groupings {
			query := "?" + march2024 + "&topic=" + string(topic.Subject) + "&by=" + string(by)
			if page := browser.Open("/reports" + query).ExpectText(topic.Title); strings.Contains(page.Body, "NaN") {
				t.Errorf("%s has a chart that cannot be drawn", query)
			}
			browser.Open("/reports.csv" + query)
		}
	}
}

func TestAdviceComparesPolicies(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	browser := f.Admin.SignIn()
	browser.Open("/advice").ExpectText("No instruments yet")
	f.CreateInstrument("tem")
	pastLeases(f, "tem", f.CreateResearcher("Ada"))

	f.Admin.Get("/instruments/tem/advice?term=2h&increment=1h&" + march2024).ExpectStatus(ok).ExpectFields(object{
		"sessions.median": "5h", "estimate.current.renewals": 20, "estimate.tried.renewals": 60, "estimate.tried.grace": "5m",
	})
	browser.Open("/advice?term=2h&increment=1h&"+march2024).ExpectText("40 more", "The idle hours are rough", "What the estimate assumes")
	browser.Open("/advice").ExpectText("too little data")
}

func TestABadReportIsRefusedWithItsCause(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	browser := f.Admin.SignIn()
	refused := func(route, page string, cases map[string]string) {
		for query, cause := range cases {
			if detail := f.Admin.Get(route + query).ExpectErrorCode(refusal.Invalid).Text("detail"); !strings.Contains(detail, cause) {
				t.Errorf("%s is refused with %q", query, detail)
			}
			browser.Get(page + query).ExpectStatus(http.StatusUnprocessableEntity).ExpectText(cause)
		}
	}
	refused("/report?", "/reports?", map[string]string{
		"from=soon": "“soon” is not a date", "to=2024-01-01": "Give the first day", "from=9999-01-01": "still to come",
		"from=2024-02-01&to=2024-01-31": "cannot come before", "from=2020-01-01&to=2022-01-01": "must end by 31 December 2021",
		"from=0001-01-01&to=0001-01-02": "1970 or later", "period=last_year&from=2024-01-01": "not both",
	})
	refused("/instruments/tem/advice?", "/advice?", map[string]string{
		"term=4": "Write it with a unit", "term=9h": "longest hold with a queue", "term=5m": "shortest reservation",
		"grace=2h": "shorter than the increment", "increment=0": "Increment must be between", "from=soon": "is not a date",
	})
	for query, cause := range map[string]string{"period=ever": "“ever” is not a period", "by=moon": "cannot be by “moon”", "topic=moon": "no report on “moon”"} {
		browser.Get("/reports?" + query).ExpectStatus(http.StatusUnprocessableEntity).ExpectText(cause)
		browser.Get("/reports.csv?" + query).ExpectStatus(http.StatusUnprocessableEntity).ExpectText(cause)
	}
	for _, path := range []string{"/report?instrument=sem", "/report?lab=nowhere", "/instruments/sem/advice"} {
		f.Admin.Get(path).ExpectErrorCode(refusal.NotFound)
	}
}

func TestReportsAreForAnInstrumentsStaff(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("sem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	f.Admin.Patch("/people/"+ben.ID, object{"runs": []string{"tem"}}).ExpectStatus(ok)
	pastLeases(f, "sem", ada)

	adas, bens := ada.SignIn(), ben.SignIn()
	for _, path := range []string{"/reports", "/reports.csv", "/advice"} {
		adas.Get(path).ExpectStatus(http.StatusForbidden)
		bens.Get(path + "?instrument=sem").ExpectStatus(http.StatusForbidden)
		if page := bens.Open(path + "?" + march2024); strings.Contains(page.Text, "sem") {
			t.Errorf("%s shows Ben an instrument that he does not run: %s", path, page.Text)
		}
	}
	for _, path := range []string{"/report", "/report?instrument=sem", "/instruments/sem/advice"} {
		ada.Get(path).ExpectErrorCode(refusal.Forbidden)
		ben.Get(path).ExpectErrorCode(refusal.Forbidden)
	}
	ben.Get("/report?instrument=tem").ExpectStatus(ok)
}

func TestRevenueShowsOnlyToStaffAndOnceThereIsARate(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ben := f.CreateResearcher("Ben")
	f.Admin.Patch("/people/"+ben.ID, object{"runs": []string{"tem"}}).ExpectStatus(ok)
	pastLeases(f, "tem", ben)
	f.Exec(`insert into charge (id, kind, instrument, person_id, used_at, used_until, month, amount, title, explanation)
		select amount, 'item', instrument, $1, '2024-03-05', '2024-03-05', '2024-03-01', amount, '', ''
		from (values ('tem', 1250.10), (null, -0.30)) _(instrument, amount)`, ben.ID)
	wantNone := func(who *testenv.Person) {
		t.Helper()
		browser, query := who.SignIn(), "?instrument=tem&"+march2024
		browser.Get("/reports.csv" + query + "&topic=revenue").ExpectStatus(http.StatusUnprocessableEntity)
		if seen := browser.Open("/reports"+query).Body + who.Get("/report"+query).Body; strings.Contains(strings.ToLower(seen), "revenue") {
			t.Errorf("%s sees revenue", who.Name)
		}
	}
	wantNone(f.Admin)

	f.Admin.Post("/instruments/tem/rates", object{"hourly": "10"}).ExpectStatus(created)
	wantNone(ben)
	f.Admin.Get("/report?" + march2024).ExpectStatus(ok).ExpectFields(object{"total.revenue": "1249.80", "rows.0.revenue": "1250.10", "rows.1.name": "No instrument"})
	browser := f.Admin.SignIn()
	browser.Open("/reports?topic=revenue&"+march2024).ExpectText("1,249.80", "−0.30")
	browser.Open("/reports.csv?topic=revenue&"+march2024).ExpectText("tem,1250.10,1,100.00", "No instrument,-0.30,1,0.00")
	if page := browser.Open("/reports?" + march2024); strings.Contains(page.Text, "No instrument") {
		t.Error("the report on use has a row for no instrument")
	}
}
