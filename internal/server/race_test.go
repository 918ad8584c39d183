package server_test

import (
	"context"
	"fmt"
	"slices"
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

const rounds = 30

// crowd adds researchers, who take turns at the facility's first replica and a second.
func crowd(f *testenv.Facility, n int) []*testenv.Person {
	replicas := []*testenv.Replica{f.Replica, f.StartReplica()}
	people := make([]*testenv.Person, n)
	for i := range people {
		people[i] = f.CreateResearcher(fmt.Sprint("P", i)).On(replicas[i%2])
	}
	return people
}

// winner returns the one request that created something. The others must be refused with a code.
func winner(t *testing.T, answers []*testenv.Response, code refusal.Code) int {
	t.Helper()
	var won []int
	for i, answer := range answers {
		if answer.Status == created {
			won = append(won, i)
		} else if answer.ExpectErrorCode(code); t.Failed() {
			t.FailNow()
		}
	}
	if len(won) != 1 {
		t.Fatalf("requests %v won, want exactly one", won)
	}
	return won[0]
}

func TestRaceForOneSlot(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	people := crowd(f, 32)
	for round := range rounds {
		from := 4 * round
		answers := testenv.RunConcurrently(len(people), func(i int) *testenv.Response { return people[i].Reserve(from, from+1, "tem") })
		won := winner(t, answers, refusal.Taken)
		for _, lost := range slices.Delete(answers, won, won+1) {
			offered := lost.ExpectErrorCode(refusal.Taken).Get("nearest").CollectText("start")
			if !slices.Contains(offered, f.Hour(from+1).Format(time.RFC3339)) || slices.Contains(offered, f.Hour(from).Format(time.RFC3339)) {
				t.Fatalf("want the next hour to be offered, but %s", lost)
			}
		}
	}
	f.ExpectRowCount(rounds, "reservation")
}

func TestRaceForOneLease(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	people := crowd(f, 32)
	for range rounds {
		answers := testenv.RunConcurrently(len(people), func(i int) *testenv.Response { return people[i].Post("/instruments/tem/leases", nil) })
		won := winner(t, answers, refusal.Taken)
		people[won].Release(answers[won].ExpectStatus(created)).ExpectStatus(ok)
	}
	f.ExpectRowCount(rounds, "lease")
}

func TestRaceForTheLastOfAQuota(t *testing.T) {
	t.Parallel()
	for per, members := range map[string]int{"person": 1, "lab": 6} {
		t.Run(per, func(t *testing.T) {
			t.Parallel()
			f := testenv.New(t)
			f.Admin.Post("/rules", object{"kind": "quota", "measure": "bookings", "window": "day", "per": per, "time": "all", "count": 1}).ExpectStatus(created)
			people, replicas := crowd(f, members), []*testenv.Replica{f.Replica, f.StartReplica()}
			for _, p := range people {
				// Somebody with a lab would be held back by its lock, and not by their own alone.
				f.Admin.Patch("/people/"+p.ID, object{"lab": map[string]string{"lab": "Optics"}[per]}).ExpectStatus(ok)
			}
			const instruments = 6
			for i := range instruments {
				f.CreateInstrument(fmt.Sprint("scope-", i))
			}
			for day := range 10 {
				winner(t, testenv.RunConcurrently(instruments, func(i int) *testenv.Response {
					return people[i%members].On(replicas[i%2]).Reserve(24*day+i, 24*day+i+1, fmt.Sprint("scope-", i))
				}), refusal.Rule)
			}
		})
	}
}

func TestRaceOfBundlesInOppositeOrder(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.CreateInstrument("bench")
	people, orders := crowd(f, 8), [][]string{{"tem", "bench"}, {"bench", "tem"}}
	for round := range rounds {
		winner(t, testenv.RunConcurrently(len(people), func(i int) *testenv.Response {
			return people[i].Reserve(round, round+1, orders[i%2]...)
		}), refusal.Taken)
	}
	f.ExpectRowCount(2*rounds, "reservation")
}

func TestRaceOfDeactivationAndReserving(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	for _, p := range crowd(f, rounds) {
		answers := testenv.RunConcurrently(4, func(i int) *testenv.Response {
			if i == 0 {
				return f.Admin.Post("/people/"+p.ID+"/deactivate", nil)
			}
			return p.Reserve(i, i+1, "tem")
		})
		answers[0].ExpectStatus(noContent)
		f.ExpectRowCount(0, "claim")
	}
}

func TestRaceOfARenewalWithItsDeadline(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", testenv.BuildTermPolicy("2s"))
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "")

	lock, err := f.Pool.Begin(t.Context())
	testenv.RequireNoError(t, err)
	defer lock.Rollback(context.Background())
	_, err = lock.Exec(t.Context(), "select from instrument for no key update")
	testenv.RequireNoError(t, err)
	answer := make(chan *testenv.Response, 1)
	go func() { answer <- ada.Renew(lease, 1) }()
	testenv.WaitUntil(t, "the renewal waits", func() bool {
		return f.CountRows("pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'") > 0
	})
	f.WaitUntilTime(lease.Time("lapses_at"))
	testenv.RequireNoError(t, lock.Commit(t.Context()))

	(<-answer).ExpectErrorCode(refusal.StaleToken)
	f.ExpectRowCount(1, "audit where type = 'lease.lapsed' and at = $1", lease.Time("lapses_at"))
}

func TestRaceOfOneIdempotencyKey(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, replicas := f.CreateResearcher("Ada"), []*testenv.Replica{f.Replica, f.StartReplica()}
	// Without the key, each of these requests would take the next free hour.
	ask := f.Span(0, 1).With(object{"instruments": []string{"tem"}, "soonest": true})
	for round := range rounds {
		sender := ada.WithHeader("Idempotency-Key", fmt.Sprint("key-", round))
		answers := testenv.RunConcurrently(4, func(i int) *testenv.Response { return sender.On(replicas[i%2]).Post("/reservations", ask) })
		for _, answer := range answers {
			answer.ExpectStatus(created).ExpectFields(object{"id": answers[0].ExpectStatus(created).ID()})
		}
	}
	f.ExpectRowCount(rounds, "reservation")
}

func TestALateRetryChangesNothing(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	reserving, starting := ada.WithHeader("Idempotency-Key", "one"), ada.WithHeader("Idempotency-Key", "two")
	made, lease := reserving.Reserve(9, 10, "tem").ExpectStatus(created), starting.StartLease("tem", "Grid")
	ada.Delete("/reservations/" + made.ID()).ExpectStatus(noContent)
	ada.Release(lease).ExpectStatus(ok)
	form := ada.SignIn().Open("/instruments/tem")
	form.Submit("/start", "sample", "Grid").ExpectStatus(ok).Submit("/release").ExpectStatus(ok)

	f.ExpectUnchanged(func() {
		reserving.Reserve(9, 10, "tem").ExpectStatus(created).ExpectFields(object{"id": made.ID()})
		starting.StartLease("tem", "Grid").ExpectFields(object{"id": lease.ID()})
		form.Submit("/start", "sample", "Grid").ExpectStatus(ok)
		reserving.Reserve(11, 12, "tem").ExpectErrorCode(refusal.Invalid)
	})
	f.CreateResearcher("Ben").WithHeader("Idempotency-Key", "one").Reserve(9, 10, "tem").ExpectStatus(created).ExpectFields(object{"person.name": "Ben"})
}
