package server_test

import (
	"testing"
	"time"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestALeaseLapsesWithNoRequest(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.StartReplica()
	f.CreateInstrument("tem", testenv.BuildTermPolicy("1s"), object{"recovery": []object{{"name": "Vent", "kind": "staff", "timeout": "1s"}}})
	ada := f.CreateResearcher("Ada")
	lease := ada.StartLease("tem", "Grid 1")

	f.WaitForAuditEntries(1, "recovery.failed")
	f.Admin.Get("/audit?type=lease.lapsed").ExpectStatus(ok).ExpectFields(object{"items.#": 1, "items.0.at": lease.Time("lapses_at"), "items.0.actor": nil})
	f.ExpectRowCount(1, "recovery")
	ada.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "blocked"})
	ada.Release(lease).ExpectErrorCode(refusal.StaleToken)
	ada.SignIn().Open("/inbox").ExpectText("Your lease on tem lapsed.", "Grid 1")
}

func TestAReservationNobodyChecksInToIsANoShow(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"policy": object{"check_in_window": "1s", "slot": "1h"}})
	reserveNow(f.Admin, "tem")
	f.WaitForAuditEntries(1, "reservation.no_show")
	f.Admin.Get("/reservations").ExpectStatus(ok).ExpectFields(object{"items.#": 0})
	f.Admin.SignIn().Open("/reservations/past").ExpectText("tem")
}

// reserveNow reserves two hours from the one that is running. If that ends on the way, it asks again.
func reserveNow(p *testenv.Person, slugs ...string) testenv.JSON {
	for {
		hour := time.Now().Truncate(time.Hour)
		answer := p.Post("/reservations", object{"instruments": slugs, "start": hour, "end": hour.Add(2 * time.Hour)})
		if answer.Status == created || time.Since(hour) < time.Hour {
			return answer.ExpectStatus(created)
		}
	}
}

func TestOneCheckInStartsABundle(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	hourly := object{"policy": object{"slot": "1h"}}
	f.CreateInstrument("tem", hourly)
	f.CreateInstrument("bench", hourly)
	ada := f.CreateResearcher("Ada")
	made := reserveNow(ada, "tem", "bench")
	f.Admin.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "reserved"})
	f.Admin.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.Taken)

	lease := ada.StartLease("tem", "Grid").ExpectFields(object{"expires_at": made.Time("end")})
	ada.Get("/instruments/bench").ExpectStatus(ok).ExpectFields(object{"lease.person.id": ada.ID})
	ada.Release(lease).ExpectStatus(ok)
	ada.Get("/reservations/" + made.ID()).ExpectStatus(ok).ExpectFields(object{"state": "completed"})
	ada.Get("/calendar?" + between(f, -100, 0)).ExpectStatus(ok).ExpectFields(object{"items.#": 2})
}

// queueOfTwo leaves Ben with the offer of tem, and Cyd behind him.
func queueOfTwo(f *testenv.Facility, offerTimeout string) (ben, cyd *testenv.Person) {
	f.CreateInstrument("tem", object{"policy": object{"offer_timeout": offerTimeout}})
	ben, cyd = f.CreateResearcher("Ben"), f.CreateResearcher("Cyd")
	lease := f.Admin.StartLease("tem", "")
	ben.Post("/instruments/tem/queue", nil).ExpectStatus(created)
	cyd.Post("/instruments/tem/queue", nil).ExpectStatus(created)
	f.Admin.Release(lease).ExpectStatus(ok)
	return ben, cyd
}

func TestAnOfferSurvivesARestart(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ben, cyd := queueOfTwo(f, "1h")
	offer := ben.Get("/instruments/tem").ExpectStatus(ok).Get("offer")
	f.Stop()

	restarted := f.StartReplica()
	ben, cyd = ben.On(restarted), cyd.On(restarted)
	cyd.Get("/instruments/tem").ExpectStatus(ok).ExpectFields(object{"state": "offered", "offer": offer})
	cyd.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.Taken)
	ben.Delete("/instruments/tem/queue").ExpectStatus(noContent)
	ben.Post("/instruments/tem/leases", nil).ExpectErrorCode(refusal.Taken)
	cyd.StartLease("tem", "")
}

func TestAnOfferPassesOnAfterARestart(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ben, cyd := queueOfTwo(f, "1s")
	f.Stop()
	admin := f.Admin.On(f.StartReplica())

	f.WaitForAuditEntries(2, "offer.made")
	offers := admin.Get("/audit?type=offer.made").ExpectStatus(ok).Get("items")
	wantList(t, offers.CollectText("person.id"), ben.ID, cyd.ID)
	admin.Get("/audit?type=offer.expired").ExpectStatus(ok).ExpectFields(object{"items.0.person.id": ben.ID, "items.0.at": offers.Time("0.details.until").UTC()})
}

func TestAWaitlistTurnIsReservedForWhoeverAsked(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.StartReplica()
	f.CreateInstrument("tem")
	ben := f.CreateResearcher("Ben")
	made := f.Admin.Reserve(9, 11, "tem").ExpectStatus(created)
	ben.Post("/instruments/tem/waitlist", f.Span(9, 11).With(object{"auto_book": true})).ExpectStatus(created)
	f.Admin.Delete("/reservations/" + made.ID()).ExpectStatus(noContent)

	f.WaitForAuditEntries(2, "reservation.created")
	ben.Get("/reservations").ExpectStatus(ok).ExpectFields(object{"items.#": 1}).Get("items.0").ExpectFields(f.Span(9, 11).With(object{"person.id": ben.ID}))
	f.ExpectRowCount(0, "hold")
}

func TestAnExpiringQualificationIsRemindedOf(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	f.Admin.Put("/instruments/tem/qualifications/"+ada.ID, object{"expires_at": f.Hour(0)}).ExpectStatus(ok)
	f.Admin.Put("/instruments/tem/qualifications/"+ben.ID, object{"expires_at": f.Hour(24 * 60)}).ExpectStatus(ok)

	// A replica keeps house as it starts.
	f.StartReplica()
	f.StartReplica()
	f.WaitForAuditEntries(1, "qualification.expiring")
	ada.SignIn().Open("/inbox").ExpectText("Your qualification on tem runs out")
	f.ExpectRowCount(1, "audit where type = 'qualification.expiring'")
}
