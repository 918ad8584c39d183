package server_test

import (
	"net/url"
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestAReservationIsMadeMovedAndCancelled(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	made := ada.Reserve(9, 11, "tem").ExpectStatus(created).ExpectFields(f.Span(9, 11).With(object{"state": "booked"}))
	path := "/reservations/" + made.ID()
	ada.Reserve(9, 11, "tem").ExpectStatus(ok).ExpectFields(object{"id": made.ID()})
	ben.Reserve(10, 12, "tem").ExpectErrorCode(refusal.Taken)
	ben.Reserve(12, 12, "tem").ExpectErrorCode(refusal.Invalid)
	ben.Reserve(400, 413, "tem").ExpectErrorCode(refusal.Rule).ExpectFields(object{"violations.#": 2})
	ben.Patch(path, f.Span(1, 2)).ExpectErrorCode(refusal.Forbidden)
	ben.Delete(path).ExpectErrorCode(refusal.Forbidden)

	ada.Patch(path, object{"end": f.Hour(12), "note": "Tilt series"}).ExpectStatus(ok).ExpectFields(f.Span(9, 12))
	ada.Get(path).ExpectStatus(ok).ExpectFields(object{"note": "Tilt series"})
	for span, n := range map[[2]int]int{{0, 9}: 0, {11, 13}: 1, {12, 13}: 0, {-90000, 90000}: 1} {
		ben.Get("/reservations?instrument=tem&" + between(f, span[0], span[1])).ExpectStatus(ok).ExpectFields(object{"items.#": n})
	}
	for range 2 {
		ada.Delete(path).ExpectStatus(noContent)
	}
	ben.Get("/reservations?instrument=tem").ExpectStatus(ok).ExpectFields(object{"items.#": 0, "next": nil})
	f.ExpectRowCount(1, "audit where type = 'reservation.created'")
	f.ExpectRowCount(1, "audit where type = 'reservation.cancelled'")
}

func between(f *testenv.Facility, from, to int) string {
	return "from=" + f.Hour(from).Format(time.RFC3339) + "&to=" + f.Hour(to).Format(time.RFC3339)
}

func TestListsComeInPagesOldestFirst(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	for i, slug := range []string{"c", "a", "e", "b", "d"} {
		f.CreateInstrument(slug)
		f.Admin.Reserve(i, i+1, "c").ExpectStatus(created)
		f.Admin.StartLease(slug, "")
		f.Admin.Post("/keys", object{"name": slug}).ExpectStatus(created)
		f.CreateResearcher(slug)
	}
	wantList(t, f.Admin.Get("/instruments").ExpectStatus(ok).Get("items").CollectText("slug"), "c", "a", "e", "b", "d")
	for list, name := range map[string]string{"/instruments": "slug", "/reservations": "id", "/leases": "id", "/audit": "id", "/people": "id", "/keys": "id"} {
		whole := f.Admin.Get(list + "?limit=1000").ExpectStatus(ok).ExpectFields(object{"next": nil}).Get("items").CollectText(name)
		var paged []string
		for after := ""; len(paged) < len(whole); {
			page := f.Admin.Get(list + "?limit=2&after=" + url.QueryEscape(after)).ExpectStatus(ok)
			paged, after = append(paged, page.Get("items").CollectText(name)...), page.Text("next")
			if len(paged) == len(whole) {
				page.ExpectFields(object{"next": nil})
			} else if page.ExpectFields(object{"items.#": 2}); t.Failed() {
				t.FailNow()
			}
		}
		if wantList(t, paged, whole...); len(whole) < 5 {
			t.Errorf("%s has only %q", list, whole)
		}
	}
}

func TestBundlesAndSeriesAreAllOrNothing(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("bench")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	ben.Reserve(33, 34, "tem").ExpectStatus(created)
	series := f.Span(9, 10).With(object{"instruments": []string{"tem"}, "repeat": object{"frequency": "daily", "count": 4}})
	f.ExpectUnchanged(func() {
		ada.Reserve(33, 34, "bench", "tem").ExpectErrorCode(refusal.Taken)
		ada.Post("/reservations", series).ExpectErrorCode(refusal.Taken)
		ada.Post("/reservations/preview", series).ExpectStatus(ok).ExpectFields(object{"items.#": 4})
	})

	ada.Get("/slots?instrument=bench,tem&mode=together&length=1h&" + between(f, 33, 40)).ExpectStatus(ok).ExpectFields(object{"items.0.start": f.Hour(34)})
	bundle := ada.Post("/reservations", f.Span(33, 34).With(object{"instruments": []string{"bench", "tem"}, "soonest": true})).ExpectStatus(created)
	bundle.ExpectFields(object{"start": f.Hour(34), "parts.#": 2})
	ada.Patch("/reservations/"+bundle.ID(), f.Span(36, 37)).ExpectStatus(ok).ExpectFields(object{"parts.1.start": f.Hour(36)})
	ada.Delete("/reservations/" + bundle.ID()).ExpectStatus(noContent)

	made := ada.Post("/reservations", series.With(object{"skip": []time.Time{f.Hour(33)}})).ExpectStatus(created).ExpectFields(object{"parts.#": 3})
	ada.Patch("/reservations/"+made.ID()+"?reach=all", object{"end": f.Hour(11)}).ExpectStatus(ok).ExpectFields(object{"parts.2.end": f.Hour(72 + 11)})
	ada.Delete("/reservations/" + made.Text("parts.1.id") + "?reach=later").ExpectStatus(noContent)
	wantList(t, ada.Get("/calendar?"+between(f, 0, 200)).ExpectStatus(ok).Get("items").CollectText("person.name"), "Ada", "Ben")
}

func TestHoldsAndWaitlistTurnsAreExclusive(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben, cyd := f.CreateResearcher("Ada"), f.CreateResearcher("Ben"), f.CreateResearcher("Cyd")
	hold := ada.Post("/instruments/tem/holds", f.Span(7, 8)).ExpectStatus(created)
	ada.Post("/instruments/tem/holds", f.Span(7, 8)).ExpectStatus(ok).ExpectFields(object{"id": hold.ID()})
	ada.Post("/instruments/tem/holds", f.Span(9, 11)).ExpectStatus(created).ExpectFields(object{"expires_at": hold.Time("expires_at")})
	ben.Reserve(9, 10, "tem").ExpectErrorCode(refusal.Taken)
	made := ada.Reserve(9, 11, "tem").ExpectStatus(created)
	f.ExpectRowCount(0, "hold")

	entry := ben.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(created).ExpectFields(object{"length": "1h", "state": "waiting"})
	ben.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(ok).ExpectFields(object{"id": entry.ID()})
	second := cyd.Post("/instruments/tem/waitlist", f.Span(9, 11).With(object{"length": "2h"})).ExpectStatus(created)
	ada.Delete("/reservations/" + made.ID()).ExpectStatus(noContent)
	turn := ada.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"holds.#": 1, "holds.0.person.name": "Ben"}).Get("holds.0")
	ada.Reserve(9, 11, "tem").ExpectErrorCode(refusal.Taken)
	ada.Delete("/holds/" + turn.ID()).ExpectErrorCode(refusal.Forbidden)

	f.Admin.Delete("/holds/" + turn.ID() + "?reason=Stuck").ExpectStatus(noContent)
	ada.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"holds.0.person.name": "Cyd"})
	cyd.Delete("/waitlist/" + second.ID()).ExpectStatus(noContent)
	f.ExpectRowCount(0, "claim")
}

func TestRulesAreReadAsSentencesAndCanBeOverridden(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	quota := object{"kind": "quota", "measure": "hours", "window": "day", "per": "person", "time": "all", "length": "2h"}
	rule := "/rules/" + f.Admin.Post("/rules", quota).ExpectStatus(created).ID()
	f.Admin.Post("/rules", quota).ExpectStatus(ok)
	everyDay := []string{"mon", "tue", "wed", "thu", "fri", "sat", "sun"}
	f.Admin.Post("/rules", object{"kind": "hours", "periods": []object{{"days": everyDay, "from": "08:00", "to": "20:00"}}}).ExpectStatus(created)
	ada.Get("/rules?instrument=tem").ExpectStatus(ok).ExpectFields(object{"items.#": 2, "items.1.periods.0.to": "20:00"})

	ada.Reserve(9, 11, "tem").ExpectStatus(created)
	ada.Get("/instruments/tem/quotas?at=" + f.Hour(9).Format(time.RFC3339)).ExpectStatus(ok).ExpectFields(object{"items.0.used": 2, "items.0.left": 0})
	ada.Reserve(20, 21, "tem").ExpectErrorCode(refusal.Rule).ExpectFields(object{"violations.#": 2})
	late := f.Span(20, 21).With(object{"instruments": []string{"tem"}, "for": ada.ID, "override": "Thesis"})
	ada.Post("/reservations", late).ExpectErrorCode(refusal.Forbidden)
	f.Admin.Post("/reservations", late.With(f.Span(10, 12))).ExpectErrorCode(refusal.Taken)
	f.Admin.Post("/reservations", late).ExpectStatus(created).ExpectFields(object{"person.id": ada.ID})
	f.ExpectRowCount(1, "audit where type = 'rule.overridden'")

	f.Admin.Put(rule, quota.With(object{"length": "4h"})).ExpectStatus(ok)
	ada.Reserve(12, 13, "tem").ExpectStatus(created)
	f.Admin.Delete(rule).ExpectStatus(noContent)
	ada.Reserve(14, 19, "tem").ExpectStatus(created)
}

func TestOutagesAndProblems(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	made := ada.Reserve(9, 11, "tem").ExpectStatus(created)
	plan := f.Span(8, 12).With(object{"reason": "New filament", "repeat": object{"frequency": "weekly", "count": 3}})
	f.Admin.Post("/instruments/tem/outages", plan).ExpectErrorCode(refusal.ConfirmationRequired).ExpectFields(object{"displaces.0.person.name": "Ada"})
	outages := f.Admin.Post("/instruments/tem/outages", plan.With(object{"confirmed": true})).ExpectStatus(created)
	ada.Get("/reservations/" + made.ID()).ExpectStatus(ok).ExpectFields(object{"state": "cancelled"})
	ada.Reserve(9, 11, "tem").ExpectErrorCode(refusal.Taken)
	f.Admin.Delete("/outages/" + outages.Text("items.1.id") + "?reach=later").ExpectStatus(noContent)
	ada.Get("/instruments/tem/outages").ExpectStatus(ok).ExpectFields(object{"items.#": 1})
	ada.Get("/calendar?" + between(f, 0, 400)).ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.text": "New filament"})

	problem := ada.Post("/instruments/tem/problems", object{"text": "Drift"}).ExpectStatus(created)
	f.Admin.Post("/instruments/tem/out-of-service", object{"reason": "Leak"}).ExpectStatus(ok).ExpectFields(object{"state": "out_of_service", "problems.0.text": "Drift"})
	ada.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.Taken)
	f.Admin.Post("/problems/"+problem.ID()+"/resolve", nil).ExpectStatus(noContent)
	f.Admin.Delete("/instruments/tem/out-of-service").ExpectStatus(noContent)
	ada.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "free", "problems.#": 0})
}

func TestTrainingAndApproval(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"policy": object{"training_required": true, "approval_required": true}})
	ada := f.CreateResearcher("Ada")
	ada.Reserve(9, 11, "tem").ExpectErrorCode(refusal.Rule)
	ada.Post("/instruments/tem/training-requests", object{"note": "Please"}).ExpectStatus(noContent)
	f.Admin.Get("/qualifications?instrument=tem").ExpectStatus(ok).ExpectFields(object{"items.0.request": "Please"})
	f.Admin.Delete("/instruments/tem/training-requests/" + ada.ID + "?reason=Full").ExpectStatus(noContent)

	f.Admin.Put("/instruments/tem/qualifications/"+ada.ID, object{}).ExpectStatus(ok).ExpectFields(object{"level": "independent", "expires_at": nil})
	made := ada.Reserve(9, 11, "tem").ExpectStatus(created).ExpectFields(object{"state": "pending"})
	f.Admin.Reserve(9, 10, "tem").ExpectErrorCode(refusal.Taken)
	ada.Post("/reservations/"+made.ID()+"/approve", nil).ExpectErrorCode(refusal.Forbidden)
	f.Admin.Post("/reservations/"+made.ID()+"/approve", nil).ExpectStatus(ok).ExpectFields(object{"state": "booked"})
	f.Admin.Delete("/instruments/tem/qualifications/" + ada.ID + "?reason=Crash").ExpectStatus(noContent)
	ada.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.Rule)
}
