package stateful

import (
	"flag"
	"fmt"
	"testing"
)

var (
	firstSeed = flag.Uint64("stateful.seed", 1, "seed of the first sequence")
	seedCount = flag.Uint64("stateful.sequences", 2, "number of sequences, with consecutive seeds")
	stepCount = flag.Int("stateful.steps", 200, "number of commands in each sequence")
)

// command is one kind of step. Its probability is proportional to its weight.
type command struct {
	weight int
	run    func(*simulation)
}

var commands = []command{
	{14, (*simulation).reserve},
	{3, (*simulation).reserveBundle},
	{3, (*simulation).reserveSeries},
	{2, (*simulation).reserveAgain},
	{6, (*simulation).moveReservation},
	{2, (*simulation).changeReservationPayer},
	{5, (*simulation).cancelReservation},
	{4, (*simulation).approveReservation},
	{2, (*simulation).holdSlot},
	{4, (*simulation).joinWaitlist},
	{2, (*simulation).reserveHeldSlot},
	{1, (*simulation).endHold},
	{1, (*simulation).leaveWaitlist},

	{6, (*simulation).walkUp},
	{6, (*simulation).checkIn},
	{3, (*simulation).checkInAtDeadline},
	{4, (*simulation).useWholeReservation},
	{7, (*simulation).renewLease},
	{4, (*simulation).releaseLease},
	{1, (*simulation).changeLeasePayer},
	{2, (*simulation).forceRelease},
	{1, (*simulation).withdrawNotice},
	{5, (*simulation).reportRecoveryStep},
	{4, (*simulation).joinQueue},
	{3, (*simulation).acceptOffer},
	{1, (*simulation).leaveQueue},

	{3, (*simulation).planOutage},
	{2, (*simulation).removeOutage},
	{1, (*simulation).takeOutOfService},
	{4, (*simulation).putInService},
	{3, (*simulation).qualify},
	{1, (*simulation).disqualify},
	{3, (*simulation).editPolicy},
	{2, (*simulation).addRule},
	{2, (*simulation).removeRule},
	{1, (*simulation).changeZone},
	{1, (*simulation).retireAndRestore},
	{1, (*simulation).replaceResearcher},

	{2, (*simulation).addRate},
	{1, (*simulation).editBudget},
	{1, (*simulation).changeMembership},
	{1, (*simulation).closeMonth},

	{8, (*simulation).advanceMinutes},
	{4, (*simulation).advanceHours},
	{1, (*simulation).advanceWeeks},
	{2, (*simulation).stopServer},
}

func TestInvariantsHoldForRandomCommands(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seedCount; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			s := newSimulation(t, seed)
			for range *stepCount {
				s.runRandomCommand()
			}
			s.advanceTo(s.now().AddDate(0, 3, 0))
			t.Logf("%d requests accepted, %d refused, %d charges checked, %d days simulated",
				s.acceptedCount, s.refusedCount, len(s.checkedCharges), s.countDays())
		})
	}
}

// runRandomCommand runs commands until one finds something to act on.
func (s *simulation) runRandomCommand() {
	for traceLength := len(s.trace); len(s.trace) == traceLength; {
		s.chooseCommand().run(s)
	}
}

func (s *simulation) chooseCommand() command {
	totalWeight := 0
	for _, candidate := range commands {
		totalWeight += candidate.weight
	}
	remaining := s.random.IntN(totalWeight)
	index := 0
	for remaining >= commands[index].weight {
		remaining -= commands[index].weight
		index++
	}
	return commands[index]
}
