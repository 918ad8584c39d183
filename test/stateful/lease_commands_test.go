package stateful

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// startLease starts a lease that projectID pays for or, if that is nil, the reservation's project.
func (s *simulation) startLease(holder actor, slug string, projectID *string) result {
	sample := fmt.Sprint("sample ", len(s.trace))
	body := testenv.Object{"sample": sample, "confirmed": true}
	if projectID != nil {
		body["project"] = *projectID
	}
	outcome := s.execute(holder, http.MethodPost, "/instruments/"+slug+"/leases", body, func(accepted result) {
		started := decodeJSON[lease](s.t, accepted.Response)
		if projectID != nil {
			s.chosenProjects[started.ID] = append(s.chosenProjects[started.ID], *projectID)
		} else if accepted.Status == http.StatusCreated {
			s.chosenProjects[started.ID] = []string{}
		}
	})
	if outcome.isAccepted {
		active := s.getInstrument(slug).Lease
		require.NotNil(s.t, active, "the lease was reported but is not running")
		require.Equal(s.t, holder.ID, active.Person.ID)
		require.Equal(s.t, sample, active.Sample)
	}
	return outcome
}

func (s *simulation) walkUp() {
	s.startLease(s.chooseResearcher(), s.chooseSlug(), new(s.chooseProject()))
}

func (s *simulation) acceptOffer() {
	offered, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return i.Offer != nil })
	if found {
		s.startLease(s.getResearcher(offered.Offer.Person), offered.Slug, new(s.chooseProject()))
	}
}

// advanceToNextReservation moves the clock to offset after the start of the earliest booked reservation.
// It returns that reservation, or nil if there is none or it is no longer booked by then.
func (s *simulation) advanceToNextReservation(offset time.Duration) *reservation {
	index := slices.IndexFunc(s.state.reservations, func(r reservation) bool { return r.State == "booked" })
	if index < 0 {
		return nil
	}
	next := s.state.reservations[index]
	s.advanceTo(next.Start.Add(offset))
	if current := s.findReservation(next.ID); current != nil && current.State == "booked" {
		return current
	}
	return nil
}

func (s *simulation) checkIn() {
	offset := choose(s, -10*time.Minute, -time.Minute, 0, 0, 6*time.Second, 5*time.Minute)
	if next := s.advanceToNextReservation(offset); next != nil {
		s.startLease(s.getResearcher(next.Person), next.Instrument, new(s.chooseProject()))
	}
}

// checkInAtDeadline checks in one second before the deadline. If that is refused, the owner could not
// have avoided the deadline, so the reservation must not become a no-show.
func (s *simulation) checkInAtDeadline() {
	next := s.advanceToNextReservation(0)
	if next == nil || next.Deadline == nil {
		return
	}
	s.advanceTo(next.Deadline.Add(-time.Second))
	if s.startLease(s.getResearcher(next.Person), next.Instrument, nil).isAccepted {
		return
	}
	s.advanceTo(*next.Deadline)
	ended := read[reservation](s, "/reservations/"+next.ID)
	require.NotEqual(s.t, "no_show", ended.State, "the owner's check-in had been refused")
}

// useWholeReservation checks in on time, renews as needed and finishes at the end. The charge must
// then equal the quote for the reservation.
func (s *simulation) useWholeReservation() {
	next := s.advanceToNextReservation(0)
	if next == nil || !next.Start.Equal(s.now()) || s.getInstrument(next.Instrument).Lease != nil {
		return
	}
	expected := read[quote](s, "/reservations/"+next.ID+"/quote")
	outcome := s.startLease(s.getResearcher(next.Person), next.Instrument, nil)
	if !outcome.isAccepted {
		return
	}
	active := decodeJSON[lease](s.t, outcome.Response)
	for active.ExpiresAt.Before(next.End) {
		if !s.renewAt(active, active.ExpiresAt.Add(-time.Second)) {
			return
		}
		active = *s.getInstrument(next.Instrument).Lease
	}
	s.advanceTo(next.End.Add(-time.Second))
	s.release(active)
	// One second less is within the smallest rounding step, and so costs the same.
	require.Equal(s.t, expected.Amount.StringFixed(2), s.leaseTotals[active.ID].StringFixed(2),
		"the charge for all of reservation %s differs from its quote", next.ID)
}

func (s *simulation) renewLease() {
	if active, found := s.chooseLease(); found {
		s.renewAt(active, active.ExpiresAt.Add(choose(s, -20*time.Minute, -time.Minute, -time.Minute, time.Minute)))
	}
}

// renewAt renews a lease at the given time, and reports whether that was accepted.
func (s *simulation) renewAt(active lease, instant time.Time) bool {
	s.advanceTo(instant)
	body := testenv.Object{"token": active.Token, "renewal": active.Renewals + 1}
	if !s.execute(s.getResearcher(active.Person), http.MethodPost, "/leases/"+active.ID+"/renew", body, nil).isAccepted {
		return false
	}
	require.True(s.t, s.now().Before(active.LapsesAt), "a lease was renewed after its deadline")
	renewed := s.getInstrument(active.Instrument).Lease
	require.NotNil(s.t, renewed, "the lease ended when it was renewed")
	require.True(s.t, renewed.ExpiresAt.After(active.ExpiresAt), "the renewal added no time")
	return true
}

func (s *simulation) releaseLease() {
	if active, found := s.chooseLease(); found {
		s.release(active)
	}
}

func (s *simulation) release(active lease) {
	body := testenv.Object{"token": active.Token}
	if s.execute(s.getResearcher(active.Person), http.MethodPost, "/leases/"+active.ID+"/release", body, nil).isAccepted {
		require.Nil(s.t, s.getInstrument(active.Instrument).Lease)
	}
}

func (s *simulation) changeLeasePayer() {
	active, found := s.chooseLease()
	if !found {
		return
	}
	projectID := s.chooseProject()
	body := testenv.Object{"project": projectID}
	s.execute(s.getResearcher(active.Person), http.MethodPut, "/leases/"+active.ID+"/funding", body, func(result) {
		if projects, isKnown := s.chosenProjects[active.ID]; isKnown {
			s.chosenProjects[active.ID] = append(projects, projectID)
		}
	})
}

func (s *simulation) forceRelease() {
	active, found := s.chooseLease()
	if !found {
		return
	}
	notice := choose(s, 0, 5*time.Minute, 30*time.Minute, 3*time.Hour)
	body := testenv.Object{"reason": "Vacuum alarm", "notice": notice.String()}
	outcome := s.execute(s.admin, http.MethodPost, "/leases/"+active.ID+"/force-release", body, nil)
	if outcome.isAccepted {
		reported := decodeJSON[lease](s.t, outcome.Response)
		require.Equal(s.t, new(s.now().Add(notice)), reported.ForceReleaseAt)
	}
}

func (s *simulation) withdrawNotice() {
	active, found := s.chooseLease()
	if found && s.execute(s.admin, http.MethodDelete, "/leases/"+active.ID+"/force-release", nil, nil).isAccepted {
		require.Nil(s.t, s.getInstrument(active.Instrument).Lease.ForceReleaseAt)
	}
}

func (s *simulation) reportRecoveryStep() {
	recovering, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return i.Recovery != nil })
	if !found {
		return
	}
	expectedStates := map[string]string{"complete": "done", "fail": "failed", "retry": "pending", "skip": "skipped"}
	action := choose(s, "complete", "complete", "complete", "fail", "retry", "skip")
	steps := recovering.Recovery.Steps
	number := steps[len(steps)-1].Number
	path := fmt.Sprintf("/recoveries/%s/steps/%d/%s", recovering.Recovery.ID, number, action)
	body := testenv.Object{"token": recovering.Recovery.Token, "reason": "Checked"}
	if s.execute(s.admin, http.MethodPost, path, body, nil).isAccepted {
		stored := read[recovery](s, "/recoveries/"+recovering.Recovery.ID)
		require.Equal(s.t, expectedStates[action], stored.Steps[len(steps)-1].State)
	}
}

func (s *simulation) joinQueue() {
	person, slug := s.chooseResearcher(), s.chooseSlug()
	giveUpAt := s.now().Add(s.chooseDuration(time.Hour, choose(s, 3, 40)))
	outcome := s.execute(person, http.MethodPost, "/instruments/"+slug+"/queue", testenv.Object{"give_up_at": giveUpAt}, nil)
	if outcome.isAccepted {
		require.Equal(s.t, giveUpAt, decodeJSON[queueEntry](s.t, outcome.Response).GiveUpAt)
		require.True(s.t, s.isQueued(person, slug))
	}
}

func (s *simulation) leaveQueue() {
	awaited, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return len(i.Queue) > 0 })
	if !found {
		return
	}
	entry := choose(s, awaited.Queue...)
	person, path := s.getResearcher(entry.Person), "/instruments/"+awaited.Slug+"/queue"
	sender := s.chooseSender(entry.Person)
	if sender.ID != person.ID {
		path += "/" + entry.ID + "?reason=Removed"
	}
	if s.execute(sender, http.MethodDelete, path, nil, nil).isAccepted {
		require.False(s.t, s.isQueued(person, awaited.Slug))
	}
}

func (s *simulation) isQueued(person actor, slug string) bool {
	current := s.getInstrument(slug)
	if current.Offer != nil && current.Offer.Person.ID == person.ID {
		return true
	}
	return slices.ContainsFunc(current.Queue, func(entry queueEntry) bool { return entry.Person.ID == person.ID })
}
