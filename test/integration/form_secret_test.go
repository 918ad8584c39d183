package integration

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

const relayPassword = "relay-password"

// openInterlockForm sets an interlock on "tem", and returns the page that edits it.
func (f staffFixture) openInterlockForm() *testenv.Page {
	f.Admin.Put("/instruments/tem/interlock", f.buildInterlock(1)).ExpectStatus(http.StatusOK)
	return f.Admin.SignIn().Open("/instruments/tem/room")
}

func TestConfirmationAsksForTypedPasswordAgain(t *testing.T) {
	f := newStaffFixture(t)
	page := f.openInterlockForm()
	override := testenv.Object{"override": "ignore", "reason": "Relay broken"}
	f.Admin.Post("/instruments/tem/interlock/override", override).ExpectStatus(http.StatusOK)

	confirmation := page.Submit("/interlock", "password", relayPassword).ExpectStatus(http.StatusConflict)

	assert.NotContains(t, confirmation.Body, relayPassword)
	confirmation.ExpectText("Type the password or secret again")
	confirmation.GetForm("/interlock").Values.Set("password", relayPassword)
	confirmation.Confirm().ExpectStatus(http.StatusOK)
	f.ExpectRowCount(1, "interlock where password = $1", relayPassword)
}

func TestInterlockConflictAsksForTypedPasswordAgain(t *testing.T) {
	f := newStaffFixture(t)
	stalePage := f.openInterlockForm()
	f.Admin.Put("/instruments/tem/interlock", f.buildInterlock(2)).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit("/interlock", "password", relayPassword)

	conflict.ExpectStatus(http.StatusPreconditionFailed).ExpectText("Type the password or secret again")
}

func TestConflictIsStatedOnce(t *testing.T) {
	f := newStaffFixture(t)
	stalePage := f.openInterlockForm()
	f.Admin.Put("/instruments/tem/interlock", f.buildInterlock(2)).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit("/interlock", "username", "relay")

	assert.Equal(t, 1, strings.Count(conflict.Text, "This was changed after you opened it"))
}

func TestRemovingInterlockNeedsConfirmationButNoPassword(t *testing.T) {
	f := newStaffFixture(t)

	confirmation := f.openInterlockForm().Submit("/interlock", "do", "remove", "password", relayPassword)

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("Remove the interlock?")
	assert.NotContains(t, confirmation.Body, relayPassword)
	assert.NotContains(t, confirmation.Text, "Type the password")
	f.ExpectRowCount(1, "interlock")
	confirmation.Confirm().ExpectStatus(http.StatusOK)
	f.ExpectRowCount(0, "interlock")
}

func TestRemovingRemovedInterlockSaysSo(t *testing.T) {
	f := newStaffFixture(t)
	stalePage := f.openInterlockForm()
	f.Admin.Delete("/instruments/tem/interlock").ExpectStatus(http.StatusNoContent)

	stalePage.Submit("/interlock", "do", "remove").ExpectText("The interlock had already been removed.")
}
