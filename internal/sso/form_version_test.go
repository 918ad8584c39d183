package sso_test

import (
	"net/http"
	"testing"
)

func TestFormDoesNotConflictWithItsOwnSaveAfterFailedCheck(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	c.meddleWith(func(w http.ResponseWriter, _ *http.Request) bool {
		w.WriteHeader(http.StatusNotFound)
		return true
	})
	page := c.Admin.SignIn().Open("/admin/sign-in")

	failed := page.Submit("/oidc", "oidc.name", "First", "do", "check").ExpectText("the check failed")

	failed.Submit("/oidc", "oidc.name", "Second").ExpectStatus(http.StatusOK)
}
