package handover

import (
	"slices"
	"testing"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// down has no server run from now until a time.
func (w *world) down(until string) *world {
	w.round.addDowntime(facility.Downtime{Span: timeline.Span{Start: w.round.Clock.Now, End: w.time(until)}})
	return w.at(until)
}

func TestALeaseOutlivesOurDowntime(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "03-01 09:00")
	held, err := w.start(ann, "tem")
	w.ok(err)
	w.until("12:00").down("15:00").tick()
	l, grace := w.tem().Lease(), w.tem().Policy.Grace
	if l == nil || l.Token != held.Token || !l.ExpiresAt.Equal(w.time("15:00")) || !l.LapsesAt.Equal(w.time("15:00").Add(grace)) {
		t.Fatalf("the lease is %+v", l)
	}
	if !slices.ContainsFunc(w.log, func(e audit.Entry) bool {
		return e.Type == audit.LeaseReprieved && e.Details.Start.Equal(w.time("13:00"))
	}) {
		t.Errorf("it is not logged: %v", w.log)
	}
	w.set(l.LapsesAt).tick()
	if l := w.tem().Leases[0]; l.State != lease.Lapsed || !l.EndedAt.Equal(w.time("15:00").Add(grace)) {
		t.Errorf("silence after our return left %+v", l)
	}
}

func TestDowntimeExcusesNoOtherLapse(t *testing.T) {
	t.Parallel()
	for name, before := range map[string]func(*world){
		"the next claim has begun": func(w *world) { w.ok(w.reserve(bob, "14:00", "18:00")); w.until("12:00") },
		"it was due before":        func(w *world) { w.at("14:00") },
		"it has been recorded":     func(w *world) { w.until("14:00").at("12:00") },
	} {
		w := newWorld(t, "03-01 09:00")
		held, err := w.start(ann, "tem")
		w.ok(err)
		before(w)
		w.down("15:00")
		w.refused(w.do(ann, func(r *round) error { s := r.on("tem"); return s.renew(&s.Leases[0], ann.Who(), held.Token, 1) }), refusal.StaleToken)
		if l := w.tem().Leases[0]; l.State != lease.Lapsed || !l.EndedAt.Equal(held.LapsesAt) {
			t.Errorf("%s, and the lease is %+v", name, l)
		}
	}
}

func TestWindowsStartAfreshAfterDowntime(t *testing.T) {
	t.Parallel()
	for _, from := range []string{"09:30", "10:01"} {
		w := newWorld(t, "03-01 09:00")
		w.ok(w.reserve(ann, "10:00", "14:00"))
		w.until(from).down("12:00").tick()
		if r := w.tem().Reservations[0]; r.State != booking.Booked || !r.Deadline.Equal(w.time("12:00").Add(w.tem().Policy.CheckInWindow)) {
			t.Errorf("down from %s, the reservation is %+v", from, r)
		}
		w.at("12:01").down("15:00").tick()
		if r := w.tem().Reservations[0]; r.State != booking.Undelivered {
			t.Errorf("down past its end, the reservation is %s", r.State)
		}
	}

	w := newWorld(t, "03-01 09:00")
	held, err := w.start(ann, "tem")
	w.ok(err)
	w.ok(w.join(bob, "tem", 0))
	w.ok(w.do(ann, func(r *round) error { s := r.on("tem"); return s.release(s.Lease(), ann.Who(), held.Token, nil) }))
	w.down("12:00").tick()
	if offer := w.tem().Queue.Offered(); offer == nil || offer.Person.ID != bob.ID || !offer.Offer.Start.Equal(w.time("12:00")) {
		t.Errorf("the offer is %+v", offer)
	}
}
