package server_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestBadRequestsAreRefusedWithTheirCode(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("sem", staffStep)
	f.Admin.ForceRelease(f.Admin.StartLease("sem", "")).ExpectStatus(ok)
	recovery := f.Admin.Get("/instruments/sem").ExpectStatus(ok).Get("recovery")
	steps, token := "POST /recoveries/"+recovery.ID()+"/steps/", object{"token": recovery.Get("token")}
	made := "/reservations/" + f.Admin.Reserve(1, 2, "tem").ExpectStatus(created).ID()
	slot, long := f.Span(9, 10).With(object{"instruments": []string{"tem"}}), strings.Repeat("x", 3000)
	const first, last = "0001-01-01T00:00:01Z", "9999-12-31T23:00:00Z"

	type request struct {
		route string
		body  any
	}
	refused := map[refusal.Code][]request{
		refusal.Invalid: {
			{"POST /reservations", nil}, {"POST /reservations", "{"}, {"POST /reservations", "[]"}, {"POST /reservations", "null"}, {"POST /reservations", "{}"},
			{"POST /reservations", slot.With(object{"start": 9})},
			{"POST /reservations", slot.With(object{"start": "tomorrow"})},
			{"POST /reservations", slot.With(f.Span(10, 9))},
			{"POST /reservations", slot.With(object{"start": first, "end": last})},
			{"POST /reservations", slot.With(object{"instruments": "tem"})},
			{"POST /reservations", slot.With(object{"instruments": []string{"tem", "tem"}})},
			{"POST /reservations", slot.With(object{"instruments": []string{"t\x00m"}})},
			{"POST /reservations", slot.With(object{"note": "a\x00b"})},
			{"POST /reservations", slot.With(object{"note": long})},
			{"POST /reservations", slot.With(object{"repeat": object{"frequency": "daily", "until": last}})},
			{"POST /reservations", slot.With(object{"repeat": object{"frequency": "weekly", "count": 2, "days": []any{nil}}})},
			{"PATCH " + made, object{"end": last}}, {"PATCH " + made, object{"start": first}}, {"DELETE " + made + "?reach=some", nil},
			{"POST /instruments", object{"slug": "Not a slug", "name": "x"}},
			{"POST /instruments", object{"slug": "x", "name": "x", "policy": object{"term": 4}}},
			{"POST /instruments", object{"slug": "x", "name": "x", "policy": object{"grace": "2h"}}},
			{"POST /instruments", object{"slug": "x", "name": "x", "recovery": []any{nil}}},
			{"POST /instruments/tem/leases", object{"length": "-1h"}},
			{"POST /instruments/tem/leases", object{"length": "9999999999h"}},
			{"POST /instruments/tem/leases", object{"sample": "a\x00b"}},
			{"POST /instruments/tem/queue", object{"length": "2000000h"}},
			{"POST /instruments/tem/queue", object{"give_up_at": first}},
			{"POST /instruments/tem/holds", f.Span(9, 9)},
			{"POST /instruments/tem/waitlist", f.Span(1, 2).With(object{"length": "2000000h"})},
			{"POST /instruments/tem/problems", object{"text": " "}},
			{"PUT /instruments/tem/qualifications/" + f.Admin.ID, object{"expires_at": last}},
			{"POST /rules", object{"kind": "quota"}},
			{"POST /rules", object{"kind": "hours", "periods": []object{{"days": []any{nil}, "from": "9", "to": "17"}}}},
			{"POST /people", object{"name": "Ada", "email": "not an address"}},
			{"PATCH /facility", object{"zone": "Mars/Olympus"}},
			{"GET /instruments/t%00m", nil}, {"GET /instruments/%ff", nil}, {"GET /instruments/tem/fence?token=x", nil},
			{"GET /reservations?limit=1001", nil}, {"GET /reservations?from=yesterday", nil}, {"GET /reservations?" + between(f, 2, 1), nil},
			{"GET /audit?after=x", nil}, {"GET /calendar?from=" + first + "&to=" + last, nil}, {"GET /slots?length=0", nil}, {"GET /slots?length=2000000h", nil},
		},
		refusal.Rule: {
			{"POST /reservations", slot.With(f.Span(-500, -499))},
			{"POST /reservations", slot.With(object{"start": "8999-01-01T09:00:00Z", "end": "8999-01-01T10:00:00Z"})},
		},
		refusal.NotFound: {
			{"GET /nothing", nil}, {"GET /instruments/none", nil}, {"GET /instruments/none/fence?token=1", nil}, {"GET /reservations?instrument=none", nil},
			{"POST /instruments/none/leases", nil}, {"DELETE /instruments/none/queue", nil},
			{"POST /reservations", slot.With(object{"instruments": []string{"tem", "none"}})}, {"POST /reservations", slot.With(object{"for": "none"})},
			{"POST /leases/none/renew", object{"token": 1, "renewal": 1}}, {"POST /recoveries/none/steps/1/complete", token},
			{steps + "0/complete", token}, {steps + "2/complete", token},
			{"PATCH /reservations/none", nil}, {"DELETE /reservations/none", nil}, {"DELETE /waitlist/none", nil}, {"DELETE /outages/none", nil},
			{"POST /problems/none/resolve", nil}, {"POST /people/none/deactivate", nil}, {"PUT /instruments/tem/qualifications/none", object{}},
			{"PUT /rules/none", object{"kind": "gap", "length": "1h"}}, {"PATCH /labs/none", object{"name": "x"}},
		},
		refusal.TooLarge: {{"POST /reservations", slot.With(object{"note": strings.Repeat(long, 100)})}},
	}
	f.ExpectUnchanged(func() {
		for code, requests := range refused {
			for _, r := range requests {
				method, path, _ := strings.Cut(r.route, " ")
				f.Admin.Do(method, path, r.body).ExpectErrorCode(code)
			}
		}
	})
}

func TestABadFieldIsMarkedAndKept(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	admin, slot := f.Admin.SignIn(), typed(f.Hour(9), f.Hour(10))
	for _, c := range []struct {
		page, form, field, value string
		rest                     []string
	}{
		{"/instruments/tem", "/start", "length", "a while", []string{"sample", "Grid 1"}},
		{"/instruments/tem", "/start", "sample", strings.Repeat("x", 201), nil},
		{"/instruments/tem", "/problems", "text", " ", nil},
		{"/reserve?instrument=tem", "/reserve", "start_date", "31 February", slot},
		{"/reserve?instrument=tem", "/reserve", "end_time", "08:00", slot},
		{"/reserve?instrument=tem", "/reserve", "end_date", "9999-12-31", slot},
		{"/reserve?instrument=tem", "/reserve", "for", "nobody@example.org", slot},
		{"/reserve?instrument=tem", "/reserve", "repeat.count", "401", append([]string{"repeat.frequency", "daily"}, slot...)},
		{"/instruments/tem/service", "/outages", "start_time", "25:00", []string{"reason", "Service"}},
		{"/instruments/tem/training", "/training", "expires_at", "2001-01-01", []string{"people", f.Admin.Email}},
		{"/admin/instruments/new?from=confocal", "/admin/instruments", "policy.grace", "3 h", []string{"name", "SEM"}},
		{"/admin/instruments/new?from=confocal", "/admin/instruments", "policy.horizon_days", "99999999999999999999", []string{"name", "SEM"}},
		{"/admin/instruments/new?from=confocal", "/admin/instruments", "slug", "tem", []string{"name", "SEM"}},
		{"/admin/rules/new?kind=quota", "/admin/rules", "limit", "plenty", nil},
		{"/admin/people/invite", "/invite", "people", "ada", nil},
		{"/admin/facility", "/admin/facility", "zone", "Mars/Olympus", nil},
	} {
		f.ExpectUnchanged(func() {
			form := admin.Open(c.page).Submit(c.form, slices.Concat(c.rest, []string{c.field, c.value})...).ExpectStatus(unfit).GetForm(c.form)
			if !slices.Contains(form.Invalid, c.field) || form.Values.Get(c.field) != c.value {
				t.Errorf("%s=%q came back as %q, with %v marked", c.field, c.value, form.Values.Get(c.field), form.Invalid)
			}
		})
	}
}

// The harness fails the test on any answer of 500 or more.
func TestNonsenseInAnyFieldOrAddressStoresNothing(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	_, _, _, reservation := bustle(f, f.CreateResearcher("Ben"))
	admin := f.Admin.SignIn()
	f.ExpectUnchanged(func() {
		for _, nonsense := range []string{"a\x00b", "\xff", "-1", "0001-01-01", "0000-01-01", "9999-12-31", "99999999999999999999"} {
			for path, names := range map[string]string{
				"/?": "q category", "/calendar?": "date category", "/instruments/tem?": "day", "/calendar/events?start=9999-12-01&": "end instrument",
				"/find?": "length mode instrument category within", "/reserve?instrument=tem&": "start_date end_time with[0].instrument",
				"/log?all=1&": "instrument person from to after type", "/log.csv?all=1&": "instrument person from after type",
				"/leases?": "after", "/reservations?": "after", "/admin/people?": "q after", "/admin/rules/new?": "kind",
				"/admin/instruments/new?": "from copy", "/admin/people/invite?": "lab",
			} {
				for name := range strings.FieldsSeq(names) {
					admin.Get(path + url.Values{name: {nonsense}}.Encode())
				}
			}
			for _, path := range []string{"/instruments/", "/leases/", "/reservations/", "/admin/people/", "/admin/rules/", "/password/"} {
				if page := admin.Get(path + url.PathEscape(nonsense)); page.Status < http.StatusBadRequest {
					t.Error(page)
				}
			}
		}
		admin.Open("/reservations/"+reservation).Submit(reservation, "note", "a\x00b").ExpectStatus(unfit)
		bookingForm(admin).Submit("/reserve", "note", strings.Repeat("x", 300_000)).ExpectStatus(http.StatusRequestEntityTooLarge)
	})
}
