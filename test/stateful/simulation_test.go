package stateful

import (
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// simulation is one sequence of commands, and what the checks must remember of it.
type simulation struct {
	*mirror
	random    *rand.Rand
	startedAt time.Time

	admin       actor
	researchers []actor
	projects    []project
	state       snapshot

	// trace describes each step, for the report of a failure.
	trace                       []string
	acceptedCount, refusedCount int
	// restartedAt is when the latest downtime ended.
	restartedAt time.Time
	auditCursor string
	chargeModel
}

// snapshot is everything that is open in the facility.
type snapshot struct {
	instruments  []instrument
	reservations []reservation
}

// result is the outcome of a command.
type result struct {
	*testenv.Response
	isAccepted bool
	// effects is what the server listed before it acted.
	effects []effect
	// entries is what the command added to the audit log.
	entries []auditEntry
}

func newSimulation(t *testing.T, seed uint64) *simulation {
	random := rand.New(rand.NewPCG(seed, 0))
	// Sequences start at any minute of a year, and so cross month ends and clock changes.
	start := testenv.ClockStart.Add(time.Duration(random.IntN(365*24*60)) * time.Minute)
	s := &simulation{mirror: newMirror(t, start), random: random, startedAt: start, chargeModel: newChargeModel()}
	t.Cleanup(func() {
		if t.Failed() {
			t.Logf("rerun with -stateful.seed=%d -stateful.sequences=1 -stateful.steps=%d\n%s",
				seed, *stepCount, strings.Join(s.trace, "\n"))
		}
	})
	s.setUpFacility()
	s.checkInvariants()
	return s
}

func (s *simulation) now() time.Time { return s.primary.Clock.Now() }

func (s *simulation) countDays() int { return int(s.now().Sub(s.startedAt) / (24 * time.Hour)) }

func (s *simulation) recordStep(description string) {
	s.trace = append(s.trace, s.now().Format("01-02 15:04:05 ")+description)
}

// read returns what an admin reads at path.
func read[Body any](s *simulation, path string) Body {
	s.t.Helper()
	response, _ := s.send(s.admin, http.MethodGet, path, nil)
	require.Equal(s.t, http.StatusOK, response.Status, "%s", response)
	return decodeJSON[Body](s.t, response)
}

// readAll returns the items of a list that fits on one page.
func readAll[Item any](s *simulation, path string) []Item {
	s.t.Helper()
	page := read[list[Item]](s, path)
	require.Nil(s.t, page.Next, "%s has more than one page", path)
	return page.Items
}

func (s *simulation) readSnapshot() snapshot {
	s.t.Helper()
	reservations := readAll[reservation](s, "/reservations?from="+formatTime(s.now().Add(-time.Hour)))
	return snapshot{
		instruments:  readAll[instrument](s, "/instruments"),
		reservations: slices.DeleteFunc(reservations, func(r reservation) bool { return !r.isOpen() }),
	}
}

func formatTime(instant time.Time) string { return instant.UTC().Format(time.RFC3339Nano) }

// execute sends a command as a page does: it asks for the effects first, and confirms them. It checks
// that a refusal changes nothing, that a retry changes nothing more, and then the invariants.
// onAccept, if not nil, updates the model before those are checked.
func (s *simulation) execute(sender actor, method, path string, body testenv.Object, onAccept func(result)) result {
	s.t.Helper()
	before := s.state
	s.recordLeaseQuotes()
	s.recordStep(fmt.Sprintf("%s: %s %s %s", sender.Name, method, path, encodeJSON(s.t, body)))
	sender = sender.withHeader("Idempotency-Key", fmt.Sprint("step-", len(s.trace)))

	var outcome result
	response, reference := s.send(sender.withHeader("Leasebook-Confirm", "ask"), method, path, body)
	if response.Status == http.StatusConflict && decodeJSON[problem](s.t, response).Confirmation != "" {
		require.Equal(s.t, before, s.readSnapshot(), "asking for the effects changed the state")
		required := decodeJSON[problem](s.t, response)
		outcome.effects = required.Effects
		s.recordStep(fmt.Sprint("    confirms ", required.Effects))
		sender.Person = sender.WithHeader("Leasebook-Confirm", required.Confirmation)
		sender.reference = sender.reference.WithHeader("Leasebook-Confirm", decodeJSON[problem](s.t, reference).Confirmation)
		response, _ = s.send(sender, method, path, body)
		require.Less(s.t, response.Status, http.StatusBadRequest, "a confirmed command was refused: %s", response)
	}
	outcome.Response = response
	outcome.isAccepted = response.Status < http.StatusBadRequest
	s.recordStep(fmt.Sprintf("    %d %.400s", response.Status, strings.TrimSpace(response.Body)))

	if !outcome.isAccepted {
		s.refusedCount++
		s.checkInvariants()
		require.Equal(s.t, before, s.state, "a refused command changed the state")
		return outcome
	}
	s.acceptedCount++
	if s.random.IntN(5) == 0 {
		s.checkRetry(sender, method, path, body, response)
	}
	if onAccept != nil {
		onAccept(outcome)
	}
	s.primary.Clock.RunJobs()
	s.reference.Clock.RunJobs()
	outcome.entries = s.checkInvariants()
	return outcome
}

func (s *simulation) checkRetry(sender actor, method, path string, body testenv.Object, first *testenv.Response) {
	s.t.Helper()
	before := s.readSnapshot()
	retry, _ := s.send(sender, method, path, body)
	require.Equal(s.t, first.Body, retry.Body, "a retry got another response")
	require.Equal(s.t, before, s.readSnapshot(), "a retry changed the state")
}

// advanceTo moves both clocks to target, if that is in the future. While a lease runs it stops at each
// start of a reservation, where the lease's quote can change.
func (s *simulation) advanceTo(target time.Time) {
	s.t.Helper()
	for s.now().Before(target) {
		next := target
		for _, r := range s.state.reservations {
			active := s.getInstrument(r.Instrument).Lease
			if active != nil && r.Start.After(s.now()) && r.Start.Before(next) && r.Start.Before(active.LapsesAt) {
				next = r.Start
			}
		}
		s.recordLeaseQuotes()
		s.recordStep("advance to " + formatTime(next))
		s.primary.Clock.AdvanceTo(next)
		s.reference.Clock.AdvanceTo(next)
		s.checkInvariants()
	}
}

func (s *simulation) advanceMinutes() { s.advanceTo(s.now().Add(s.chooseDuration(time.Second, 2400))) }

func (s *simulation) advanceHours() { s.advanceTo(s.now().Add(s.chooseDuration(time.Minute, 30*60))) }

func (s *simulation) advanceWeeks() { s.advanceTo(s.now().Add(s.chooseDuration(time.Hour, 40*24))) }

// stopServer passes time in which no request or deadline can be processed. Nobody may become a no-show
// in that time, and a lease may lapse only to make way for another claim.
func (s *simulation) stopServer() {
	before, duration := s.state, 30*time.Second+s.chooseDuration(time.Minute, choose(s, 10, 300))
	s.recordLeaseQuotes()
	s.recordStep("stop the server for " + duration.String())
	for _, clock := range []*testenv.Clock{s.primary.Clock, s.reference.Clock} {
		clock.AdvanceStopped(duration)
		clock.RunJobs()
	}
	s.restartedAt = s.now()

	entries := s.checkInvariants()
	for _, entry := range entries {
		require.NotEqual(s.t, "reservation.no_show", entry.Type, "%+v", entry)
		if entry.Type == "lease.lapsed" {
			require.True(s.t, hasOtherClaim(before, entries, entry, s.now()), "a lease lapsed in downtime: %+v", entry)
		}
	}
}

// hasOtherClaim reports whether the instrument of a lapse had an outage, a force-release, or somebody
// else's reservation or hold, that was due by the given time.
func hasOtherClaim(before snapshot, entries []auditEntry, lapse auditEntry, until time.Time) bool {
	isOtherClaim := func(slug string, owner personRef, start time.Time) bool {
		return slug == lapse.Instrument && owner != lapse.Person && !start.After(until)
	}
	for _, i := range before.instruments {
		if i.Lease != nil && i.Lease.ForceReleaseAt != nil && isOtherClaim(i.Slug, personRef{}, *i.Lease.ForceReleaseAt) {
			return true
		}
		if slices.ContainsFunc(i.Holds, func(h hold) bool { return isOtherClaim(i.Slug, h.Person, h.Start) }) {
			return true
		}
	}
	hasReservation := slices.ContainsFunc(before.reservations, func(r reservation) bool {
		return isOtherClaim(r.Instrument, r.Person, r.Start)
	})
	hasOutage := slices.ContainsFunc(entries, func(e auditEntry) bool {
		return e.Instrument == lapse.Instrument && strings.HasPrefix(e.Type, "outage.")
	})
	return hasReservation || hasOutage
}

func (s *simulation) getInstrument(slug string) instrument {
	index := slices.IndexFunc(s.state.instruments, func(i instrument) bool { return i.Slug == slug })
	require.NotEqual(s.t, -1, index, "instrument %s is not listed", slug)
	return s.state.instruments[index]
}

// findReservation returns the open reservation with the given identifier, or nil.
func (s *simulation) findReservation(reservationID string) *reservation {
	for _, r := range s.state.reservations {
		if r.ID == reservationID {
			return &r
		}
	}
	return nil
}

func (s *simulation) getResearcher(person personRef) actor {
	index := slices.IndexFunc(s.researchers, func(a actor) bool { return a.ID == person.ID })
	require.NotEqual(s.t, -1, index, "%s has a claim but is not an active researcher", person.ID)
	return s.researchers[index]
}
