package server_test

import (
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/test/testenv"
)

// Other tests commit all the time, so over HTTP a reading is seldom recalled. This one arrives in the
// very snapshot of the first reading, and knows a recalled answer by a change that it does not show.
func TestARecalledCalendarIsExactAndPrivate(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	held := ada.StartLease("tem", "Grid 1")

	reader := board.NewReader(f.Pool, handover.NewDesk(f.Pool, func(handover.Commit) {}))
	arrive := func(p *testenv.Person) board.Arrival {
		a, err := reader.Arrive(t.Context(), account.Proof{Key: account.Secret(p.Key)})
		testenv.RequireNoError(t, err)
		return a
	}
	today := timeline.From(arrive(ada).Clock.Now, timeline.Day)
	read := func(p *testenv.Person, asOf facility.Facility, sample string, state lease.State) facility.Facility {
		t.Helper()
		calendar, err := reader.Calendar(t.Context(), board.Arrival{Viewer: arrive(p).Viewer, Facility: asOf}, []id.Instrument{"tem"}, today)
		testenv.RequireNoError(t, err)
		if l := calendar.States[0].Leases[0]; l.Sample != sample || l.State != state {
			t.Errorf("%s sees %q, %s, not %q, %s", p.Name, l.Sample, l.State, sample, state)
		}
		return calendar.Facility
	}

	first := read(ben, arrive(ben).Facility, "", lease.Active)
	f.Exec("update lease set sample = 'Grid 2'")
	read(ada, first, "Grid 1", lease.Active)
	read(ben, first, "", lease.Active)
	read(ada, first, "Grid 1", lease.Active)
	second := read(ada, arrive(ada).Facility, "Grid 2", lease.Active)

	// Nothing is committed when a deadline passes, so the clock has to tell.
	ada.Release(held).ExpectStatus(ok)
	second.Clock.Now = second.Clock.Now.Add(timeline.Day)
	read(ada, second, "Grid 2", lease.Released)
}

func TestATurnBeyondTheNearCalendarIsProtected(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"policy": object{"max_length": "48h", "term": "8h"}})
	ada, ben, cy := f.CreateResearcher("Ada"), f.CreateResearcher("Ben"), f.CreateResearcher("Cy")
	now := ada.StartLease("tem", "Grid 1").Time("started_at")
	hour := int(now.Sub(f.Hour(0)).Hours())
	// Ben's turn starts before he gives up, after 24 h, and ends after the 26 h that are always loaded.
	ada.Reserve(hour+2, hour+23, "tem").ExpectStatus(created)
	ben.Post("/instruments/tem/queue", nil).ExpectStatus(created)

	cy.Reserve(hour+30, hour+31, "tem").ExpectErrorCode(refusal.Taken)
	cy.Reserve(hour+32, hour+33, "tem").ExpectStatus(created)
}
