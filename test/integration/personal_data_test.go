package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestExportHasAnswersAboutOwnCharges(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	charge := f.createCharge("")
	f.ada.Post(charge+"/query", testenv.Object{"question": "Why?"}).ExpectStatus(http.StatusNoContent)
	f.Admin.SignIn().Open(charge).Submit(charge+"/amend", "reason", "It ran that long.").ExpectStatus(http.StatusOK)

	data := f.ada.Get("/people/" + f.ada.ID + "/data").ExpectStatus(http.StatusOK)

	assert.Equal(t, []string{"Why?", "It ran that long."}, data.Get("charge_comments").CollectText("text"))
}

func TestOpenQueryOfErasedPersonCanStillBeRead(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	charge := f.createCharge("")
	f.ada.Post(charge+"/query", testenv.Object{"question": "Why a whole hour?"}).ExpectStatus(http.StatusNoContent)
	f.Admin.Post("/people/"+f.ada.ID+"/deactivate", nil).ExpectStatus(http.StatusNoContent)

	f.Admin.Post("/people/"+f.ada.ID+"/erase", nil).ExpectStatus(http.StatusNoContent)

	f.Admin.SignIn().Open(charge).ExpectText("Erased person asked", "Why a whole hour?")
}

func TestRemovingPasswordNamesCredentialsThatStay(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	ada.SignIn()
	addIdentity(f, ada)

	confirmation := f.Admin.SignIn().Open("/admin/people/" + ada.ID).Submit("/remove-password")

	confirmation.ExpectText("API keys, calendar feeds and cards keep working")
}
