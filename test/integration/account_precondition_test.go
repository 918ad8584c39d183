package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// buildMailSettings returns settings for a mail server on loopback that the test has started.
func buildMailSettings(t *testing.T) testenv.Object {
	t.Helper()
	return testenv.NewMailServer(t, "starttls").Settings
}

func getLabID(f *testenv.Facility) string {
	f.Admin.Patch("/people/"+f.Admin.ID, testenv.Object{"lab": "Optics"}).ExpectStatus(http.StatusOK)
	return f.Admin.Get("/labs").ExpectStatus(http.StatusOK).Text("items.0.id")
}

func TestStalePersonFormDoesNotRestoreRole(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	sam := f.CreatePerson("Sam", "staff")
	stalePage := f.Admin.SignIn().Open("/admin/people/" + sam.ID)
	f.Admin.Patch("/people/"+sam.ID, testenv.Object{"role": "researcher"}).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(sam.ID, "name", "Samuel").ExpectStatus(http.StatusPreconditionFailed)
	conflict.ExpectText("Role is now “Researcher”").Submit(sam.ID).ExpectStatus(http.StatusOK)

	sam.Get("/me").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"name": "Samuel", "role": "researcher"})
}

func TestPersonFormKeepsInstrumentsThatItDoesNotShow(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	sam := f.CreatePerson("Sam", "staff")
	f.Admin.Patch("/people/"+sam.ID, testenv.Object{"runs": []string{"tem"}}).ExpectStatus(http.StatusOK)

	f.Admin.SignIn().Open("/admin/people/"+sam.ID).Submit(sam.ID, "name", "Samuel").ExpectStatus(http.StatusOK)

	sam.Get("/me").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"runs": []string{"tem"}})
}

func TestStaleSettingsFormsConflict(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.Put("/mail/server", buildMailSettings(t)).ExpectStatus(http.StatusNoContent)
	browser := f.Admin.SignIn()
	for _, form := range []struct {
		page, action, expectedText string
		firstEdit                  []string
	}{
		{"/admin/labs", getLabID(f), "Name is now “Photonics”", []string{"name", "Photonics"}},
		{"/admin/mail", "/admin/mail", "is now “new@example.org”", []string{"sender", "new@example.org"}},
		{"/account/notices", "/account/notices", "Mail is now “Turns”", []string{"mail", "turns"}},
		{"/admin/sign-in", "/admin/sign-in", "is now “12”", []string{"hours", "12"}},
		{"/admin/sign-in", "/oidc", "Client ID is now “client”", []string{
			"oidc.issuer", testIssuer, "oidc.client_id", "client", "oidc.client_secret", "secret",
		}},
		{"/admin/sign-in", "/ldap", "Search base is now “dc=example”", []string{
			"ldap.url", "ldaps://ldap.example.invalid", "ldap.base_dn", "dc=example",
		}},
	} {
		stalePage := browser.Open(form.page)
		browser.Open(form.page).Submit(form.action, form.firstEdit...).ExpectStatus(http.StatusOK)

		conflict := stalePage.Submit(form.action).ExpectStatus(http.StatusPreconditionFailed)
		conflict.ExpectText("nothing was saved", form.expectedText).Submit(form.action).ExpectStatus(http.StatusOK)

		saved := browser.Open(form.page).GetForm(form.action)
		assert.Equal(t, []string{form.firstEdit[1]}, saved.Values[form.firstEdit[0]], form.action)
	}
}

func TestSignInFormsHaveSeparateVersions(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	page := f.Admin.SignIn().Open("/admin/sign-in")
	f.Admin.Patch("/sign-in", buildOIDCSettings(false)).ExpectStatus(http.StatusOK)

	page.Submit("/admin/sign-in", "hours", "12").ExpectStatus(http.StatusOK)
}

func TestConflictAsksForTypedSecretAgain(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	settings := buildMailSettings(t)
	f.Admin.Put("/mail/server", settings).ExpectStatus(http.StatusNoContent)
	stalePage := f.Admin.SignIn().Open("/admin/mail")
	f.Admin.Put("/mail/server", settings.With(testenv.Object{"sender": "new@example.org"})).
		ExpectStatus(http.StatusNoContent)

	conflict := stalePage.Submit("/admin/mail", "password", "typed-secret").ExpectText("Type the password or secret again")

	assert.NotContains(t, conflict.Body, "typed-secret")
}

func TestAccountRoutesRejectStaleETag(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	mailSettings := buildMailSettings(t)
	f.Admin.Put("/mail/server", mailSettings).ExpectStatus(http.StatusNoContent)
	for _, route := range []struct {
		method, path string
		body         testenv.Object
	}{
		{http.MethodPatch, "/people/" + f.Admin.ID, testenv.Object{"name": "Alexis"}},
		{http.MethodPatch, "/labs/" + getLabID(f), testenv.Object{"name": "Photonics"}},
		{http.MethodPatch, "/sign-in", buildOIDCSettings(false)},
		{http.MethodPut, "/mail/server", mailSettings.With(testenv.Object{"sender": "new@example.org"})},
		{http.MethodPut, "/mail/preferences", testenv.Object{"muted": []string{"turns", "leases"}}},
		{http.MethodPut, "/push/preferences", testenv.Object{"muted": []string{"turns"}}},
	} {
		etag := f.Admin.Get(route.path).Header.Get("ETag")
		require.NotEmpty(t, etag, route.path)
		conditional := f.Admin.WithHeader("If-Match", etag)

		saved := conditional.Do(route.method, route.path, route.body)

		require.Less(t, saved.Status, http.StatusMultipleChoices, saved)
		assert.Equal(t, f.Admin.Get(route.path).Header.Get("ETag"), saved.Header.Get("ETag"), route.path)
		conditional.Do(route.method, route.path, route.body).ExpectErrorCode("version_conflict")
	}
}

func TestVersionsDoNotDependOnSecrets(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.EnableMail()
	f.Admin.Patch("/sign-in", buildOIDCSettings(false)).ExpectStatus(http.StatusOK)
	getETags := func() []string {
		return []string{f.Admin.Get("/mail/server").Header.Get("ETag"), f.Admin.Get("/sign-in").Header.Get("ETag")}
	}
	expected := getETags()
	require.NotContains(t, expected, "")

	f.Exec("update mail_server set password = 'other'")
	f.Exec("update sign_in_settings set client_secret = 'other', bind_password = 'other'")

	assert.Equal(t, expected, getETags())
}

func TestIrreversibleFormsConfirmAndReportStalePages(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	ada.SignIn()
	addIdentity(f, ada)
	browser := f.Admin.SignIn()
	f.Admin.Post("/people/"+ben.ID+"/deactivate", nil).ExpectStatus(http.StatusNoContent)
	createID := func(path string, body testenv.Object) string {
		return f.Admin.Post(path, body).ExpectStatus(http.StatusCreated).ID()
	}
	keyID := createID("/keys", testenv.Object{"name": "Script"})
	feedID, _ := createFeed(f, f.Admin)
	cardID := createID("/people/"+f.Admin.ID+"/cards", testenv.Object{"number": "0004518273"})
	stationID := createID("/stations", testenv.Object{"kind": "wall", "name": "Corridor"})
	// No lease lapses in this test, so nothing is posted.
	webhookID := createID("/webhooks", testenv.Object{
		"name": "Chat", "url": "https://hooks.example.invalid/", "types": []string{"lease.lapsed"},
	})
	f.EnableMail()

	for _, form := range []struct {
		page, action, expectedEffect string
		fields                       []string
	}{
		{"/account", keyID + "/revoke", "Revoke the key “Script”?", nil},
		{"/account", "/cards/" + cardID, "Remove the card ending in 8273?", []string{"do", "remove"}},
		{"/account/notices", feedID + "/revoke", "no longer update", nil},
		{"/stations", stationID + "/revoke", "Revoke Corridor?", nil},
		{"/admin/webhooks/" + webhookID, "/remove", "hooks.example.invalid", nil},
		{"/admin/mail", "/remove", "The settings for 127.0.0.1 are deleted", nil},
		{"/admin/people/" + ada.ID, "/remove-password", "only through their institution", nil},
		{"/admin/people/" + ada.ID, "/detach", "ada@example.org gets this account", nil},
		{"/admin/people/" + ben.ID, "/erase", "cannot be undone", nil},
	} {
		page, stalePage := browser.Open(form.page), browser.Open(form.page)
		auditCount := f.CountRows("audit")

		question := page.Submit(form.action, form.fields...).ExpectStatus(http.StatusConflict).ExpectText(form.expectedEffect)
		f.ExpectRowCount(auditCount, "audit")

		question.Confirm().ExpectStatus(http.StatusOK)
		f.ExpectRowCount(auditCount+1, "audit")

		stalePage.Submit(form.action, form.fields...).ExpectStatus(http.StatusOK).ExpectText(" already ")
		f.ExpectRowCount(auditCount+1, "audit")
	}
}

func TestReplacingFeedOrAgentKeyNeedsConfirmation(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	browser := f.Admin.SignIn()
	for path, action := range map[string]string{"/account/notices": "/account/feeds", "/instruments/tem/room": "/stations"} {
		browser.Open(path).Submit(action).ExpectStatus(http.StatusOK)

		question := browser.Open(path).Submit(action).ExpectStatus(http.StatusConflict).ExpectText("Replace")

		question.Confirm().ExpectStatus(http.StatusOK).ExpectText("not shown again")
	}
}

func TestDeactivationWithoutClaimsNeedsConfirmation(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")

	question := f.Admin.SignIn().Open("/admin/people/" + ada.ID).Submit("/deactivate").ExpectText("API keys")
	ada.Get("/me").ExpectStatus(http.StatusOK)

	question.Confirm()
	ada.Get("/me").ExpectErrorCode("unauthenticated")
}

func TestSecondApprovalWithAnotherLabIsRefused(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Exec(`insert into newcomer (id, issuer, subject, name, email, verified, role)
		values ('dana', $1, 'dana', 'Dana', 'dana@example.org', true, 'researcher')`, testIssuer)
	stalePage := f.Admin.SignIn().Open("/admin/people")
	f.Admin.Post("/newcomers/dana/approve", testenv.Object{"lab": "Optics"}).ExpectStatus(http.StatusOK)

	stalePage.Submit("/approve", "lab", "Photonics").ExpectStatus(http.StatusUnprocessableEntity).
		ExpectText("Dana was already approved")
}

func TestDecliningNewcomerRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Exec(`insert into newcomer (id, issuer, subject, name, email, verified, role)
		values ('dana', $1, 'dana', 'Dana', 'dana@example.org', true, 'researcher')`, testIssuer)

	question := f.Admin.SignIn().Post("/admin/newcomers/dana/decline", nil).ExpectStatus(http.StatusConflict).
		ExpectText("Decline the request of Dana?")
	f.Admin.Get("/newcomers").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"items.#": 1})

	question.Confirm().ExpectStatus(http.StatusOK)
	f.Admin.Get("/newcomers").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"items.#": 0})
}

func TestReportingCardLostRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	cardID := f.Admin.Post("/people/"+f.Admin.ID+"/cards", testenv.Object{"number": "0004518273"}).
		ExpectStatus(http.StatusCreated).ID()

	question := f.Admin.SignIn().Open("/account").Submit("/cards/"+cardID, "do", "lost").
		ExpectStatus(http.StatusConflict).ExpectText("Report the card ending in 8273 lost?")
	f.ExpectRowCount(0, "card where lost")

	question.Confirm().ExpectStatus(http.StatusOK)
	f.ExpectRowCount(1, "card where lost")
}
