package server_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

// accounts is a facility in New York whose microscope has had a rate since 2020.
type accounts struct {
	*testenv.Facility
	t        *testing.T
	ada, bob *testenv.Person
}

func newAccounts(t *testing.T, rate object) accounts {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.Patch("/facility", object{"zone": "America/New_York"}).ExpectStatus(ok)
	f.CreateInstrument("tem", object{"recovery": []object{}})
	f.Admin.Post("/instruments/tem/rates", rate).ExpectStatus(created)
	f.Exec("update rate set starts_at = '2020-01-01'")
	return accounts{f, t, f.CreateResearcher("Ada"), f.CreateResearcher("Bob")}
}

// project adds a project that Bob owns and Ada belongs to.
func (a accounts) project(name string, fields ...object) string {
	which := a.Admin.Post("/projects", object{"name": name, "fund_code": "F-" + name, "owner": a.bob.ID}.With(fields...)).ExpectStatus(created).ID()
	a.Admin.Put("/projects/"+which+"/members/"+a.ada.ID, nil).ExpectStatus(http.StatusNoContent)
	return which
}

// at reads a time in New York in 2026, like "06-30 21:00".
func (a accounts) at(text string) time.Time {
	zone, err := time.LoadLocation("America/New_York")
	testenv.RequireNoError(a.t, err)
	t, err := time.ParseInLocation("2006-01-02 15:04", "2026-"+text, zone)
	testenv.RequireNoError(a.t, err)
	return t
}

// used has a lease run between two times and end, paid by some projects in equal shares.
func (a accounts) used(who *testenv.Person, from, to string, projects ...string) {
	a.ended(who, "released", a.at(from), a.at(to), "", projects...)
}

// ended is used for a lease that may have checked in to a reservation, and ends in any way.
func (a accounts) ended(who *testenv.Person, state string, from, to time.Time, reservation string, projects ...string) {
	lease := id.New[string]()
	for i, project := range projects {
		a.Exec("insert into share values ($1, $2, $3, $4)", lease, i, project, 100/len(projects))
	}
	a.Exec(`do $$ begin
		insert into lease (id, instrument, person_id, token, state, sample, renewals, warned, force_reason, started_at, warn_at, expires_at, grace_until, lapses_at, claimed_until)
		select '` + lease + `', 'tem', '` + who.ID + `', (select count(*) from lease) - 1000, 'active', '', 0, true, '', '` + from.Format(time.RFC3339) + `', t, t, t, t, t
		from (select timestamptz '` + to.Format(time.RFC3339) + `') x (t);
		update reservation set lease_id = '` + lease + `' where id = '` + reservation + `';
		update lease set state = '` + state + `', ended_at = expires_at where id = '` + lease + `';
	end $$`)
}

// booked adds a past reservation, made long before. It is stored as over, so that no replica settles it.
func (a accounts) booked(who *testenv.Person, from, to string) string {
	which := id.New[string]()
	a.Exec(`insert into reservation (id, instrument, person_id, state, starts_at, ends_at, booked_until, ended_at, note, cause, created_at)
		values ($1, 'tem', $2, 'completed', $3, $4, $4, $4, '', '', '2026-01-01')`, which, who.ID, a.at(from), a.at(to))
	return which
}

// settled takes such a reservation from booked to another end, in one transaction.
func (a accounts) settled(reservation, assignments string) {
	a.Exec("update reservation set state = 'booked', ended_at = null where id = '" + reservation + "';" +
		"update reservation set " + assignments + " where id = '" + reservation + "'")
}

func (a accounts) cancelled(reservation, cause, at string) {
	a.settled(reservation, "state = 'cancelled', cause = '"+cause+"', ended_at = '"+a.at(at).Format(time.RFC3339)+"'")
}

func (a accounts) wantAmounts(query string, want ...string) testenv.JSON {
	a.t.Helper()
	items := a.Admin.Get("/charges?" + query).ExpectStatus(ok).Get("items")
	if got := items.CollectText("amount"); !slices.Equal(got, want) {
		a.t.Fatalf("the charges are %v, want %v: %v", got, want, items.CollectText("explanation"))
	}
	return items
}

func TestALeaseIsChargedAsItEndsAndALapseToItsExpiry(t *testing.T) {
	a := newAccounts(t, object{"hourly": "3600", "round_to": "1s"})
	a.CreateInstrument("free")
	a.ada.Release(a.ada.StartLease("free", "Grid")).ExpectStatus(ok)
	a.Admin.Patch("/instruments/tem", object{"policy": object{"term": "2s", "min_length": "1s", "grace": "1s", "warn_before": "1s", "renew_window": "1s"}}).ExpectStatus(ok)
	a.ada.StartLease("tem", "Grid")
	a.WaitForAuditEntries(1, "lease.lapsed")
	a.wantAmounts("instrument=tem", "2.00").ExpectFields(object{"0.person.name": "Ada", "0.kind": "use"})

	a.Admin.Post("/instruments/tem/rates", object{"hourly": "60", "round_to": "1h"}).ExpectStatus(created)
	a.bob.Release(a.bob.StartLease("tem", "Grid")).ExpectStatus(ok)
	a.wantAmounts("", "2.00", "60.00")
	a.ada.Get("/charges").ExpectErrorCode(refusal.Forbidden)
}

func TestLinesAddUpEverywhere(t *testing.T) {
	a := newAccounts(t, object{"hourly": "25.00"})
	grant := a.project("Grant")
	for _, day := range []string{"06-01", "06-02", "06-03"} {
		a.used(a.ada, day+" 09:00", day+" 09:50", grant)
	}
	a.wantAmounts("month=2026-06", "20.83", "20.83", "20.83").ExpectFields(object{"0.explanation": "Used 09:00–09:50. 50 min × 25.00/h = 20.83."})
	a.bob.Get("/months/2026-06").ExpectStatus(ok).ExpectFields(object{"total": "62.49", "accounts.0.total": "62.49", "accounts.0.lines": 3})
	a.bob.SignIn().Open("/statements/2026-06?project="+grant).ExpectText("F-Grant", "Total of 3 lines", "62.49")
	a.Admin.SignIn().Open("/charges?month=June+2026").ExpectText("62.49")
}

func TestASplitIsChargedToTheCent(t *testing.T) {
	a := newAccounts(t, object{"hourly": "100.01"})
	a.Admin.Post("/instruments/tem/rates", object{"hourly": "300", "price_group": "industry"}).ExpectStatus(created)
	a.Exec("update rate set starts_at = '2020-01-01'")
	first, second, firm := a.project("A"), a.project("B"), a.project("Firm", object{"price_group": "industry"})
	a.used(a.ada, "06-01 09:00", "06-01 10:00", first, second)
	a.used(a.ada, "06-02 09:00", "06-02 10:00", first, firm)
	a.Admin.Put("/people/"+a.ada.ID+"/price-group", object{"price_group": "industry"}).ExpectStatus(http.StatusNoContent)
	a.used(a.ada, "06-03 09:00", "06-03 10:00")
	a.wantAmounts("", "50.01", "50.00", "50.01", "150.00", "300.00").ExpectFields(object{"0.project": first, "1.project": second})
	a.wantAmounts("personal=true", "300.00")
}

func TestUseIsChargedByItsOwnDate(t *testing.T) {
	a := newAccounts(t, object{"hourly": "40"})
	a.Admin.Post("/instruments/tem/rates", object{"hourly": "50"}).ExpectStatus(created)
	a.Exec("update rate set ends_at = $1 where hourly = 40", a.at("07-01 00:00"))
	a.Exec("update rate set starts_at = $1 where hourly = 50", a.at("07-01 00:00"))
	fund := a.project("Old", object{"valid_through": "2026-06-30"})
	a.used(a.ada, "06-30 21:00", "06-30 23:00", fund)
	a.used(a.ada, "07-01 00:00", "07-01 02:00")
	a.wantAmounts("", "80.00", "100.00").ExpectFields(object{"0.project": fund, "0.month": "2026-06", "1.month": "2026-07"})
}

func TestVanderbiltsFee(t *testing.T) {
	a := newAccounts(t, object{"hourly": "50", "notice": "24h", "late_cancellation_percent": 100, "no_show_percent": 100})
	a.cancelled(a.booked(a.ada, "06-10 09:00", "06-10 13:00"), "owner", "06-09 09:00")
	a.cancelled(a.booked(a.ada, "06-11 09:00", "06-11 13:00"), "displaced", "06-11 08:00")
	a.cancelled(a.booked(a.ada, "06-12 09:00", "06-12 13:00"), "staff", "06-12 08:00")
	a.settled(a.booked(a.ada, "06-13 09:00", "06-13 13:00"), "ended_at = ends_at, state = 'undelivered'")
	a.wantAmounts("")
	a.cancelled(a.booked(a.ada, "06-14 09:00", "06-14 13:00"), "owner", "06-13 09:01")
	a.settled(a.booked(a.ada, "06-15 09:00", "06-15 13:00"), "ended_at = ends_at, state = 'no_show', ready_at = starts_at + interval '1 hour'")
	a.wantAmounts("", "200.00", "150.00").ExpectFields(object{"0.kind": "late_cancellation", "1.kind": "no_show"})
}

func TestChicagosFees(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10", "basis": "booked_and_overrun", "notice": "24h", "late_cancellation_percent": 100})
	a.ended(a.ada, "released", a.at("06-01 09:10"), a.at("06-01 10:00"), a.booked(a.ada, "06-01 09:00", "06-01 12:00"))
	a.used(a.ada, "06-01 11:00", "06-01 12:30")
	a.ended(a.ada, "lapsed", a.at("06-02 09:10"), a.at("06-02 13:00"), a.booked(a.ada, "06-02 09:00", "06-02 12:00"))
	a.ended(a.ada, "force_released", a.at("06-03 09:00"), a.at("06-03 10:00"), a.booked(a.ada, "06-03 09:00", "06-03 12:00"))
	late := a.booked(a.ada, "06-04 09:00", "06-04 12:00")
	a.Exec("update reservation set ready_at = $2 where id = $1", late, a.at("06-04 10:00"))
	a.ended(a.ada, "released", a.at("06-04 10:05"), a.at("06-04 11:00"), late)
	a.wantAmounts("", "30.00", "5.00", "40.00", "10.00", "20.00")

	a.used(a.bob, "07-01 08:00", "07-01 10:30")
	a.cancelled(a.booked(a.ada, "07-01 09:00", "07-01 13:00"), "owner", "07-01 07:00")
	a.cancelled(a.booked(a.ada, "07-01 09:00", "07-01 13:00"), "owner", "07-01 07:30")
	fee := a.wantAmounts("month=2026-07", "25.00", "25.00").ExpectFields(object{"1.kind": "late_cancellation", "1.person.name": "Ada"})
	if why := fee.Text("1.explanation"); !strings.Contains(why, "1 h 30 min was used") {
		t.Errorf("the fee is explained as %q", why)
	}
}

func TestMovingAReservationDodgesNoFee(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10", "notice": "200h", "late_cancellation_percent": 100})
	a.ada.Delete("/reservations/" + a.ada.Reserve(1, 3, "tem").ExpectStatus(created).ID()).ExpectStatus(http.StatusNoContent)
	a.wantAmounts("")
	a.ExpectRowCount(0, "unbilled")

	moved := a.ada.Reserve(9, 12, "tem").ExpectStatus(created)
	a.Exec("update reservation set created_at = now() - interval '11 minutes' where id = $1", moved.ID())
	a.ada.SignIn().Open("/reservations/" + moved.ID()).ExpectText("now costs up to 30.00")
	a.ada.Patch("/reservations/"+moved.ID(), a.Span(11, 14)).ExpectStatus(ok)
	a.wantAmounts("")
	a.ExpectRowCount(1, "unbilled where starts_at = $1 and ends_at = $2 and due_at = ends_at", a.Hour(9), a.Hour(11))
}

func TestEachUseIsChargedOnceByRacingReplicas(t *testing.T) {
	a := newAccounts(t, object{"hourly": "60"})
	readers := []*testenv.Person{a.Admin, a.Admin.On(a.StartReplica()), a.Admin.On(a.StartReplica())}
	for round := range rounds {
		a.ada.Release(a.ada.StartLease("tem", "Grid")).ExpectStatus(ok)
		testenv.RunConcurrently(9, func(i int) *testenv.Response { return readers[i%3].Get("/charges") })
		a.ExpectRowCount(round+1, "charge")
	}
}

func TestCorrectionsBeforeAndAfterClosing(t *testing.T) {
	a := newAccounts(t, object{"hourly": "25"})
	grant, other := a.project(`=1+1 "Z", Jr`), a.project("Other")
	a.used(a.ada, "06-01 09:00", "06-01 11:00")
	charge := "/charges/" + a.wantAmounts("", "50.00").Text("0.id")
	a.bob.Get(charge).ExpectErrorCode(refusal.NotFound)
	a.ada.SignIn().Open(charge).Submit(charge+"/query", "question", "That was for <b>the grant</b>").ExpectText("not answered yet")
	a.ada.Post(charge+"/amend", object{"amount": "0", "reason": "Mine"}).ExpectErrorCode(refusal.Forbidden)

	staff := a.CreatePerson("Sam", account.Staff).SignIn()
	staff.Open("/charges").ExpectText("Queries to answer", "<b>the grant</b>")
	staff.Open(charge).Submit(charge+"/amend", "amount", "37,50", "project", grant, "reason", "Half an hour was ours").ExpectText("37.50")
	a.ada.SignIn().Open("/inbox").ExpectText("Half an hour was ours")
	a.wantAmounts("queried=true")
	a.bob.Get("/me/charges").ExpectStatus(ok).ExpectFields(object{"items.0.amount": "37.50"})

	a.Admin.Post("/months/"+time.Now().AddDate(0, 2, 0).Format("2006-01")+"/close", nil).ExpectErrorCode(refusal.Rule)
	a.ada.Post("/months/2026-06/close", nil).ExpectErrorCode(refusal.Forbidden)
	staff.Open("/charges?month=2026-06").Submit("/months/2026-06/close").Confirm().ExpectText("June 2026 is closed")
	june := a.bob.Get("/months/2026-06/statement?project=" + grant).Body
	for _, change := range []string{"update charge set amount = 1", "delete from charge", "update charge set month = '2026-08-01'"} {
		if _, err := a.Pool.Exec(t.Context(), change); err == nil || !strings.Contains(err.Error(), "closed") {
			t.Errorf("%s gave %v", change, err)
		}
	}

	a.Admin.Put("/projects/"+grant, object{"name": `=1+1 "Z", Jr`, "fund_code": "NEW", "owner": a.bob.ID}).ExpectStatus(ok)
	a.Admin.Post(charge+"/amend", object{"amount": "25", "reason": "Goodwill"}).ExpectStatus(http.StatusNoContent)
	a.Admin.Post(charge+"/amend", object{"amount": "25", "reason": "Goodwill"}).ExpectErrorCode(refusal.Invalid)
	a.Admin.Post(charge+"/amend", object{"project": other, "reason": "Wrong grant"}).ExpectStatus(http.StatusNoContent)
	a.used(a.ada, "06-02 09:00", "06-02 10:00", grant)
	a.wantAmounts("month=2026-07", "-12.50", "-25.00", "25.00", "25.00").ExpectFields(object{"0.kind": "correction", "0.fund_code": "NEW", "2.project": other})
	if now := a.bob.Get("/months/2026-06/statement?project=" + grant).Body; now != june || !strings.Contains(june, `"'=1+1 ""Z"", Jr"`) {
		t.Errorf("June's statement was\n%s\nand is\n%s", june, now)
	}
	a.ExpectRowCount(2, "project_total t where charged = (select sum(amount) from charge where project_id = t.project_id)")
	a.ada.Get("/months/2026-06/statement?project=" + grant).ExpectErrorCode(refusal.Forbidden)
	a.ada.Get("/months/2026-06/statement").ExpectErrorCode(refusal.Forbidden)

	if july := staff.Get("/statements/2026-07/csv").Body; !strings.Contains(july, ",-12.50,") {
		t.Errorf("a credit is not a plain number in\n%s", july)
	}
	book, err := excelize.OpenReader(strings.NewReader(staff.Get("/statements/2026-07/xlsx?project=" + grant).Body))
	testenv.RequireNoError(t, err)
	name := book.GetSheetName(0)
	testenv.RequireNoError(t, book.SetCellFormula(name, "N1", "SUM(I2:I9)"))
	if sum, err := book.CalcCellValue(name, "N1", excelize.Options{RawCellValue: true}); sum != "-12.5" {
		t.Errorf("the workbook's amounts add up to %s (%v)", sum, err)
	}
}

func TestStaffAddLinesFromThePriceList(t *testing.T) {
	a := newAccounts(t, object{"hourly": "25"})
	grant, ended := a.project("Grant", object{"budget": "100"}), a.project("Ended", object{"valid_through": "2021-01-01"})
	admin := a.Admin.SignIn()
	admin.Open("/admin/rates").Submit("/admin/prices", "name", "Staff time", "amount", "60", "unit", "per hour").
		Submit("/admin/prices", "name", "staff time", "amount", "€ 65").Confirm().ExpectText("65.00")
	a.ExpectRowCount(1, "price")
	form := admin.Open("/charges/new")
	form.Submit("/charges/new", "person", "ada@example.org", "project", ended).ExpectText("does not pay for use after 1 Jan 2021")
	admin.Open("/charges/new").Submit("/charges/new", "person", "ADA@example.org", "quantity", "1,75", "project", grant, "note", "Alignment").ExpectText("1.75 × 65.00 (per hour) = 113.75", "Alignment")
	a.bob.SignIn().Open("/inbox").ExpectText("have passed its budget of 100.00")
	a.ada.SignIn().Open("/account/charges").ExpectText("113.75")
}

func TestALineSentManyTimesAtOnceIsAddedOnce(t *testing.T) {
	a := newAccounts(t, object{"hourly": "25"})
	price := a.Admin.Post("/prices", object{"name": "Grids", "amount": "12.50"}).ExpectStatus(created).ID()
	admin := a.Admin.WithHeader("Idempotency-Key", "grids-for-ada")
	for _, answer := range testenv.RunConcurrently(8, func(int) *testenv.Response {
		return admin.Post("/charges", object{"person": a.ada.ID, "price": price, "quantity": "-1"})
	}) {
		answer.ExpectStatus(created).ExpectFields(object{"amount": "-12.50"})
	}
	a.wantAmounts("", "-12.50")
}

func TestARateSentManyTimesAtOnceIsAddedOnce(t *testing.T) {
	a := newAccounts(t, object{"hourly": "25"})
	admin, before := a.Admin.WithHeader("Idempotency-Key", "dearer"), a.CountRows("rate")
	for _, answer := range testenv.RunConcurrently(8, func(int) *testenv.Response {
		return admin.Post("/instruments/tem/rates", object{"hourly": "30"})
	}) {
		answer.ExpectStatus(created).ExpectFields(object{"hourly": "30.00"})
	}
	a.ExpectRowCount(before+1, "rate")
}

func TestABundleAndASeriesArePricedWhole(t *testing.T) {
	a := newAccounts(t, object{"hourly": "10"})
	a.CreateInstrument("prep")
	a.Admin.Post("/instruments/prep/rates", object{"hourly": "3"}).ExpectStatus(created)
	a.bob.Reserve(38, 39, "tem").ExpectStatus(created) // the second morning, in New York
	browser := a.ada.SignIn()
	fields := append(typed(a.Hour(9), a.Hour(11)), "with[0].instrument", "prep", "repeat.frequency", "daily", "repeat.count", "3", "do", "preview")
	bookingForm(browser).Submit("/reserve", fields...).ExpectText("2 of 3 can be reserved", "The 4 reservations together cost 52.00")

	a.ada.Reserve(9, 11, "tem", "prep").ExpectStatus(created)
	browser.Open("/reservations/" + a.ada.Get("/reservations?instrument=prep").ExpectStatus(ok).Text("items.0.id")).ExpectText("The 2 reservations together cost 26.00")
}
