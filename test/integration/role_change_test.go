package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestDemotionListsReservationsThatNeedQualification(t *testing.T) {
	f := newTrainedFixture(t)
	f.Admin.Patch("/people/"+f.ben.ID, testenv.Object{"role": "staff"}).ExpectStatus(http.StatusOK)
	f.reserve(f.ben, 9, 11)

	confirmation := f.Admin.SignIn().Open("/admin/people/"+f.ben.ID).Submit(f.ben.ID, "role", "researcher")

	confirmation.ExpectText("Ben’s reservation of tem", "cannot check in until qualified")
	assert.Equal(t, "staff", f.Admin.Get("/people/"+f.ben.ID).ExpectStatus(http.StatusOK).Text("role"))
	confirmation.Confirm().ExpectText("The account is saved.")
}

func TestFormerInstrumentStaffIsToldThatCheckInNeedsQualification(t *testing.T) {
	f := newTrainedFixture(t)
	f.Admin.Patch("/people/"+f.ben.ID, testenv.Object{"runs": []string{"tem"}}).ExpectStatus(http.StatusOK)
	f.reserve(f.ben, 9, 11)

	f.Admin.Patch("/people/"+f.ben.ID, testenv.Object{"runs": []string{}}).ExpectStatus(http.StatusOK)

	f.ben.SignIn().Open("/inbox").ExpectText("You cannot check in")
}

func TestDemotionOfQualifiedPersonAsksNothing(t *testing.T) {
	f := newTrainedFixture(t)
	f.Admin.Patch("/people/"+f.ada.ID, testenv.Object{"role": "staff"}).ExpectStatus(http.StatusOK)
	f.reserve(f.ada, 9, 11)

	page := f.Admin.SignIn().Open("/admin/people/"+f.ada.ID).Submit(f.ada.ID, "role", "researcher")

	page.ExpectText("The account is saved.")
}
