package integration

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestShorteningProjectListsReservationsOutsideItsDates(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	projectID := f.createProject("Grant")
	f.createReservation(10, 11, projectID)
	f.createReservation(80, 81, projectID)
	path := "/projects/" + projectID

	confirmation := f.Admin.SignIn().Open(path).Submit(path, "valid_through", f.Hour(10).Format(time.DateOnly))

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("still pays for Ada’s reservation")
	assert.Equal(t, 1, strings.Count(confirmation.Text, "still pays for"))
	confirmation.Confirm().ExpectText("The project is saved")
}

func TestRemovingMemberListsTheirReservationsOnProject(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	projectID := f.createProject("Grant")
	f.createReservation(1, 2, projectID)
	f.createReservation(3, 4, "")
	f.postReservation(f.bob, 5, 6, projectID).ExpectStatus(http.StatusCreated)

	confirmation := f.Admin.SignIn().Open("/projects/" + projectID).Submit("/members/" + f.ada.ID + "/remove")

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("still pays for Ada’s reservation")
	assert.Equal(t, 1, strings.Count(confirmation.Text, "still pays for"))
	confirmation.Confirm().ExpectStatus(http.StatusOK)
}

func TestRemovedMemberChecksInOnProjectOfReservation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	projectID := f.createProject("Grant")
	f.createReservation(1, 2, projectID)
	f.Admin.Delete("/projects/" + projectID + "/members/" + f.ada.ID).ExpectStatus(http.StatusNoContent)
	f.Clock.AdvanceTo(f.Hour(1))

	f.ada.SignIn().Open("/instruments/tem").Submit("/instruments/tem/start", "sample", "Grid").ExpectStatus(http.StatusOK)
	f.Clock.AdvanceTo(f.Hour(8))

	assert.Equal(t, []string{projectID + " 100.00"}, f.formatLines(f.listCharges()))
}
