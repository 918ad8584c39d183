package stateful

import (
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func buildSpanFields(requested span) testenv.Object {
	return testenv.Object{"start": requested.Start, "end": requested.End}
}

func (s *simulation) reserve() {
	s.createReservations(s.chooseResearcher(), s.chooseSpan(), []string{s.chooseSlug()}, 1)
}

func (s *simulation) reserveBundle() {
	slugs := choose(s, []string{"confocal", "tem"}, []string{"nmr", "confocal"}, []string{"tem", "nmr"})
	s.createReservations(s.chooseResearcher(), s.chooseSpan(), slugs, 1)
}

func (s *simulation) reserveSeries() {
	s.createReservations(s.chooseResearcher(), s.chooseSpan(), []string{s.chooseSlug()}, 2+s.random.IntN(4))
}

// reserveAgain requests a span that the person already has, with another note, project or repetition.
func (s *simulation) reserveAgain() {
	if existing, found := s.chooseReservation("booked", "pending"); found {
		s.createReservations(s.getResearcher(existing.Person), existing.span, []string{existing.Instrument}, choose(s, 1, 3))
	}
}

// reserveHeldSlot accepts a waitlist turn, or reserves the slot of a booking form.
func (s *simulation) reserveHeldSlot() {
	held, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return len(i.Holds) > 0 })
	if found {
		h := choose(s, held.Holds...)
		s.createReservations(s.getResearcher(h.Person), h.span, []string{held.Slug}, 1)
	}
}

func (s *simulation) createReservations(owner actor, requested span, slugs []string, occurrenceCount int) {
	note, projectID := fmt.Sprint("note ", len(s.trace)), s.chooseProject()
	body := buildSpanFields(requested).With(testenv.Object{"instruments": slugs, "note": note, "project": projectID})
	if occurrenceCount > 1 {
		body["repeat"] = testenv.Object{"frequency": choose(s, "daily", "weekly"), "count": occurrenceCount}
	}
	sender := owner
	if s.random.IntN(8) == 0 {
		sender, body["for"] = s.admin, owner.ID
	}
	budgetBefore := s.readProject(projectID)

	var created []reservation
	outcome := s.execute(sender, http.MethodPost, "/reservations", body, func(accepted result) {
		created = decodeJSON[booking](s.t, accepted.Response).listReservations()
		for _, r := range created {
			s.chosenProjects[r.ID] = append(s.chosenProjects[r.ID], projectID)
		}
		if projectID != "" {
			s.checkBudget(budgetBefore)
		}
	})
	if !outcome.isAccepted {
		return
	}
	require.Len(s.t, created, len(slugs)*occurrenceCount)
	require.Equal(s.t, requested.End, created[0].End)
	for _, r := range created {
		stored := s.findReservation(r.ID)
		require.NotNil(s.t, stored, "reservation %s was reported but is not open", r.ID)
		require.Equal(s.t, note, stored.Note)
		require.Equal(s.t, owner.ID, stored.Person.ID)
		require.Equal(s.t, created[0].Series, stored.Series)
		s.requirePayer(*stored, projectID)
	}
}

func (s *simulation) requirePayer(r reservation, projectID string) {
	s.t.Helper()
	for _, line := range read[quote](s, "/reservations/"+r.ID+"/quote").Lines {
		require.Equal(s.t, projectID, line.Project, "reservation %s is not paid by the chosen project", r.ID)
	}
}

// chooseSender returns the owner of a claim or, less often, an admin.
func (s *simulation) chooseSender(owner personRef) actor {
	if s.random.IntN(5) == 0 {
		return s.admin
	}
	return s.getResearcher(owner)
}

func (s *simulation) buildReservationPath(r reservation) string {
	return "/reservations/" + r.ID + "?reach=" + choose(s, "this", "this", "later", "all")
}

// recordFeeWarning records a confirmed fee for a reservation and the rest of its bundle and series.
func (s *simulation) recordFeeWarning(target reservation, effects []effect) {
	if countEffects(effects, "fee") == 0 {
		return
	}
	for _, r := range s.state.reservations {
		isSameBundle := r.Bundle != "" && r.Bundle == target.Bundle
		isSameSeries := r.Series != "" && r.Series == target.Series
		if r.ID == target.ID || isSameBundle || isSameSeries {
			s.feeWarnings[r.ID] = true
		}
	}
}

func countEffects(effects []effect, kind string) int {
	count := 0
	for _, e := range effects {
		if e.Kind == kind {
			count++
		}
	}
	return count
}

func (s *simulation) moveReservation() {
	target, found := s.chooseReservation("booked", "booked", "pending", "checked_in")
	if !found {
		return
	}
	shift := choose(s, -time.Hour, -slotLength, slotLength, time.Hour, 24*time.Hour)
	requested := choose(s,
		s.chooseSpan(),
		span{Start: target.Start.Add(shift), End: target.End.Add(shift)},
		span{Start: target.Start, End: target.End.Add(shift)})
	before := s.state.reservations

	sender, path := s.chooseSender(target.Person), s.buildReservationPath(target)
	outcome := s.execute(sender, http.MethodPatch, path, buildSpanFields(requested), func(accepted result) {
		s.recordFeeWarning(target, accepted.effects)
	})
	if !outcome.isAccepted {
		return
	}
	moved := s.findReservation(target.ID)
	if target.State != "checked_in" || moved != nil {
		require.NotNil(s.t, moved, "the reservation ended when it was moved")
		require.Equal(s.t, requested.End, moved.End)
		// The start of a slot that is already running is cut to when the instrument became free.
		require.True(s.t, requested.Start.Equal(moved.Start) || requested.Start.Before(s.now()), "%+v", moved)
	}
	for _, old := range before {
		if current := s.findReservation(old.ID); current != nil {
			require.Equal(s.t, old.Note, current.Note, "moving changed the note of %s", old.ID)
			isDemoted := old.State == "booked" && current.State == "pending"
			require.False(s.t, isDemoted && len(outcome.effects) == 0, "%s lost its approval unasked", old.ID)
		}
	}
}

func (s *simulation) changeReservationPayer() {
	target, found := s.chooseReservation("booked", "pending")
	if !found {
		return
	}
	projectID := s.chooseProject()
	body := testenv.Object{"project": projectID}
	outcome := s.execute(s.getResearcher(target.Person), http.MethodPatch, "/reservations/"+target.ID, body,
		func(accepted result) {
			// The earlier project still pays any fee for time that was given up before.
			for _, r := range decodeJSON[booking](s.t, accepted.Response).listReservations() {
				if projects, isKnown := s.chosenProjects[r.ID]; isKnown {
					s.chosenProjects[r.ID] = append(projects, projectID)
				}
			}
		})
	if outcome.isAccepted {
		s.requirePayer(target, projectID)
		require.Equal(s.t, target.span, s.findReservation(target.ID).span)
	}
}

func (s *simulation) cancelReservation() {
	target, found := s.chooseReservation("booked", "booked", "pending")
	if !found {
		return
	}
	fee := read[quote](s, "/reservations/"+target.ID+"/quote").CancellationFee
	sender, path := s.chooseSender(target.Person), s.buildReservationPath(target)+"&reason=Cancelled"
	outcome := s.execute(sender, http.MethodDelete, path, nil, func(accepted result) {
		if !s.feeWarnings[target.ID] {
			s.feeLimits[target.ID] = fee
		}
		s.recordFeeWarning(target, accepted.effects)
	})
	if outcome.isAccepted {
		require.Nil(s.t, s.findReservation(target.ID))
		require.NotEmpty(s.t, outcome.effects, "a reservation was cancelled without confirmation")
	}
}

func (s *simulation) approveReservation() {
	target, found := s.chooseReservation("pending")
	if !found {
		return
	}
	path := "/reservations/" + target.ID + "/approve?reach=" + choose(s, "this", "all")
	if s.execute(s.admin, http.MethodPost, path, nil, nil).isAccepted {
		require.Equal(s.t, "booked", s.findReservation(target.ID).State)
	}
}

func (s *simulation) holdSlot() {
	holder, slug, requested := s.chooseResearcher(), s.chooseSlug(), s.chooseSpan()
	if s.execute(holder, http.MethodPost, "/instruments/"+slug+"/holds", buildSpanFields(requested), nil).isAccepted {
		isHeld := slices.ContainsFunc(s.getInstrument(slug).Holds, func(h hold) bool {
			return h.Person.ID == holder.ID && h.span == requested
		})
		require.True(s.t, isHeld, "the slot is not held")
	}
}

func (s *simulation) endHold() {
	held, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return len(i.Holds) > 0 })
	if !found {
		return
	}
	h := choose(s, held.Holds...)
	if s.execute(s.chooseSender(h.Person), http.MethodDelete, "/holds/"+h.ID+"?reason=Needed", nil, nil).isAccepted {
		require.NotContains(s.t, s.getInstrument(held.Slug).Holds, h)
	}
}

func (s *simulation) joinWaitlist() {
	taken, found := s.chooseReservation("booked", "pending")
	if !found {
		return
	}
	requested := span{Start: taken.Start.Truncate(slotLength), End: taken.End}
	autoBook := s.random.IntN(2) == 0
	body := buildSpanFields(requested).With(testenv.Object{"auto_book": autoBook})
	outcome := s.execute(s.chooseResearcher(), http.MethodPost, "/instruments/"+taken.Instrument+"/waitlist", body, nil)
	if outcome.isAccepted {
		entry := decodeJSON[waitlistEntry](s.t, outcome.Response)
		require.Equal(s.t, requested.End, entry.End)
		require.Equal(s.t, autoBook, entry.AutoBook)
	}
}

func (s *simulation) leaveWaitlist() {
	awaited, found := chooseMatching(s, s.state.instruments, func(i instrument) bool { return len(i.Waitlist) > 0 })
	if !found {
		return
	}
	entry := choose(s, awaited.Waitlist...)
	path := "/waitlist/" + entry.ID + "?reason=Removed"
	if s.execute(s.chooseSender(entry.Person), http.MethodDelete, path, nil, nil).isAccepted {
		require.NotContains(s.t, s.getInstrument(awaited.Slug).Waitlist, entry)
	}
}
