package demo_test

import (
	"net/http"
	"net/url"
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/demo"
	"example.com/leasebook/test/testenv"
)

func TestANewcomerComesFromTheSampleUniversity(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	testenv.RequireNoError(t, demo.University(t.Context(), f.Pool))
	issuer, err := url.Parse(f.Admin.Get("/sign-in").ExpectStatus(http.StatusOK).Text("oidc.issuer"))
	testenv.RequireNoError(t, err)
	dana := f.NewBrowser().AllowRedirectTo(issuer.Host)

	dana.Open("/sign-in/oidc").ExpectText("Waiting for approval")
	f.Admin.SignIn().Open("/admin/people").ExpectText("Dana Whitfield").Submit("/approve").ExpectStatus(http.StatusOK)
	dana.Open("/sign-in/oidc").ExpectText("Dana Whitfield")
	f.ExpectRowCount(1, "person where single_sign_on and role = $1", account.Researcher)
}
