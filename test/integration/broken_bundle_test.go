package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// newBundleFixture is newTrainedFixture with Ada's bundle of "tem" and "sem" from 09:00 to 11:00. It
// returns the ID of the part on sem, which has the same rate and needs no training.
func newBundleFixture(t *testing.T) (staffFixture, string) {
	t.Helper()
	f := newTrainedFixture(t)
	f.CreateInstrument("sem")
	rate := testenv.Object{"hourly": "100", "no_show_percent": 100, "late_cancellation_percent": 100, "notice": "24h"}
	f.Admin.Post("/instruments/sem/rates", rate).ExpectStatus(http.StatusCreated)
	f.ada.Reserve(9, 11, "tem", "sem").ExpectStatus(http.StatusCreated)
	return f, f.ada.Get("/reservations?instrument=sem").ExpectStatus(http.StatusOK).Text("items.0.id")
}

// bundleBreakers has the ways in which the facility can make the part on tem unusable.
var bundleBreakers = map[string]func(staffFixture){
	"outage":         func(f staffFixture) { f.planOutage(8, 12) },
	"out of service": staffFixture.takeOutOfService,
	"withdrawn qualification": func(f staffFixture) {
		f.Admin.SignIn().Open(temTrainingPage).Submit("/revoke", "reason", "Unsafe").Confirm()
	},
	"expired qualification": func(f staffFixture) {
		f.Exec("update qualification set expires_at = $1", f.Hour(1))
	},
	"retirement": func(f staffFixture) {
		f.Admin.SignIn().Open(temSettingsPage).Submit(temSettingsPage, "retired", "on").Confirm()
	},
}

func TestUnusedPartOfBrokenBundleIsNeverNoShow(t *testing.T) {
	for name, breakBundle := range bundleBreakers {
		t.Run(name, func(t *testing.T) {
			f, semPartID := newBundleFixture(t)

			breakBundle(f)

			f.expectCharges()
			assert.Equal(t, "cancelled", f.getReservation(semPartID).Text("state"))
		})
	}
}

func TestLateCancellationOfBrokenBundleIsFree(t *testing.T) {
	for name, breakBundle := range bundleBreakers {
		t.Run(name, func(t *testing.T) {
			f, semPartID := newBundleFixture(t)
			breakBundle(f)
			f.Clock.AdvanceTo(f.Hour(8))

			confirmation := f.ada.SignIn().Open("/reservations/"+semPartID).Submit(semPartID, "do", "cancel")
			confirmation.Confirm().ExpectStatus(http.StatusOK)

			assert.NotContains(t, confirmation.Text, "cancellation fee")
			f.expectCharges()
		})
	}
}

func TestRemainingPartOfBrokenBundleCanBeUsed(t *testing.T) {
	f, semPartID := newBundleFixture(t)

	f.submitOutageForm("08:00", "12:00").ExpectText("The rest of its bundle stays").Confirm()

	f.ada.SignIn().Open("/reservations/" + semPartID).ExpectText("Another part of this bundle")
	f.Clock.AdvanceTo(f.Hour(9))
	f.ada.StartLease("sem", "Grid")
	f.expectCharges("200.00")
}

func TestUnusedIntactBundleIsChargedForEachPart(t *testing.T) {
	f, _ := newBundleFixture(t)

	f.expectCharges("200.00", "200.00")
}

func TestMovingRestOfBrokenBundleEndsFeeWaiver(t *testing.T) {
	f, semPartID := newBundleFixture(t)
	f.planOutage(8, 12)
	f.Clock.AdvanceTo(f.Hour(0))

	confirmation := f.ada.SignIn().Open("/reservations/"+semPartID).
		Submit(semPartID, "start_time", "14:00", "end_time", "16:00")
	confirmation.ExpectText("The usual fees apply to it again").Confirm()

	f.expectCharges("200.00")
}

func TestShorteningRestOfBrokenBundleKeepsFeeWaiver(t *testing.T) {
	f, semPartID := newBundleFixture(t)
	f.planOutage(8, 12)
	f.Clock.AdvanceTo(f.Hour(0))

	f.ada.Patch("/reservations/"+semPartID, f.Span(9, 10)).ExpectStatus(http.StatusOK)

	f.expectCharges()
}
