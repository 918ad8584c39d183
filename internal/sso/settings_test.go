package sso_test

import (
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/sso"
	"example.com/leasebook/test/testenv"
)

// Saving settings connects to nothing, so these name hosts that do not exist.
var (
	someOIDC = object{"enabled": false, "issuer": "https://login.invalid", "client_id": "leasebook"}
	someLDAP = object{"enabled": false, "url": "ldap://ldap.invalid", "base_dn": "dc=example", "bind_dn": "cn=leasebook"}
	secrets  = object{"oidc": someOIDC.With(object{"client_secret": "CANARY-1"}), "ldap": someLDAP.With(object{"bind_password": "CANARY-2"})}
)

func TestSecretsAreWriteOnlyAndStayWithTheirHost(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	admin := f.Admin.SignIn()
	shown := []string{f.Admin.Patch("/sign-in", secrets).Body, f.Admin.Get("/sign-in").Body}
	page := admin.Open("/admin/sign-in").ExpectText("One is stored")
	for _, untouched := range []string{"/oidc", "/ldap", "/admin/sign-in"} {
		page.Submit(untouched).ExpectStatus(ok)
	}
	f.ExpectRowCount(1, "audit where type = 'sign_in.changed'")
	f.ExpectUnchanged(func() {
		wantList(t, page.Submit("/oidc", "oidc.issuer", "https://other.invalid").ExpectStatus(unfit).GetForm("/oidc").Invalid, "oidc.client_secret")
		wantList(t, page.Submit("/ldap", "ldap.url", "ldap://other.invalid").ExpectStatus(unfit).GetForm("/ldap").Invalid, "ldap.bind_password")
		wantList(t, page.Submit("/ldap", "ldap.plaintext", "on").ExpectStatus(unfit).GetForm("/ldap").Invalid, "ldap.bind_password")
		shown = append(shown, page.Submit("/oidc", "oidc.client_id", "", "oidc.client_secret", "CANARY-3").ExpectStatus(unfit).Body)
	})
	page.Submit("/oidc", "oidc.client_secret", "CANARY-4").ExpectStatus(ok)
	f.ExpectRowCount(1, "sign_in_settings where client_secret = 'CANARY-4' and bind_password = 'CANARY-2'")

	settings, err := sso.NewGate(f.Pool, nil, nil, nil).Settings(t.Context(), account.Operator)
	testenv.RequireNoError(t, err)
	var logged strings.Builder
	slog.New(slog.NewJSONHandler(&logged, nil)).Info("", "settings", settings)
	for _, text := range append(shown, page.Body, f.Admin.Get("/audit").Body, fmt.Sprintf("%v %+[1]v %#[1]v", settings), logged.String()) {
		if strings.Contains(text, "CANARY") {
			t.Errorf("there is a secret in %s", text)
		}
	}

	f.Admin.Patch("/sign-in", object{"oidc": object{"enabled": false}, "ldap": object{"enabled": false}}).ExpectStatus(ok)
	f.ExpectRowCount(1, "sign_in_settings where client_secret = '' and bind_password = ''")
}

func TestBadSettingsAreRefusedByField(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	sam := f.CreatePerson("Sam", account.Staff)
	f.ExpectUnchanged(func() {
		for field, values := range map[string][]any{
			"oidc.issuer":       {"login.invalid", "http://login.invalid", "http://localhost.invalid", "https://a:b@login.invalid", "https://login.invalid?a=b", "https://"},
			"oidc.client_id":    {""},
			"ldap.url":          {"ldap.invalid", "ldapi://ldap.invalid", "ldaps://ldap.invalid/dc=example", "ldaps://a@ldap.invalid"},
			"ldap.ca":           {"not a certificate"},
			"ldap.base_dn":      {"", "example"},
			"ldap.user_filter":  {"(uid=ada)", "(uid={login}", "(|(uid={login})(cn={name}))"},
			"ldap.group_filter": {"(objectClass=*)", "(member={login})"},
			"ldap.admin_groups": {[]string{"admins"}},
		} {
			provider, name, _ := strings.Cut(field, ".")
			for _, value := range values {
				answer := f.Admin.Patch("/sign-in", object{provider: secrets[provider].(object).With(object{name: value})})
				wantList(t, faulted(answer.ExpectErrorCode(refusal.Invalid)), field)
			}
		}
		wantList(t, faulted(f.Admin.Patch("/sign-in", object{"hours": 0}).ExpectErrorCode(refusal.Invalid)), "hours")
		f.Admin.Post("/sign-in/oidc/check", nil).ExpectErrorCode(refusal.Rule)
		f.Admin.Post("/sign-in/ldap/check", nil).ExpectErrorCode(refusal.Rule)

		sam.Get("/sign-in").ExpectErrorCode(refusal.Forbidden)
		sam.Patch("/sign-in", secrets).ExpectErrorCode(refusal.Forbidden)
		for _, path := range []string{"/sign-in/oidc/check", "/sign-in/ldap/check", "/people/" + f.Admin.ID + "/detach"} {
			sam.Post(path, nil).ExpectErrorCode(refusal.Forbidden)
		}
	})
}
