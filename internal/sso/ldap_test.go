package sso_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/go-ldap/ldap/v3"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestTheSignInFormTakesADirectorysPasswords(t *testing.T) {
	t.Parallel()
	f, s := testenv.New(t), newSlapd(t)
	ada, guest := f.CreateResearcher("Ada"), f.CreateResearcher("Guest")
	guest.SignIn()
	dn := s.person("ada", ada.Email)
	for _, way := range []object{{"url": s.ldaps}, {"url": s.startTLS}, {"url": s.startTLS, "plaintext": true, "ca": ""}} {
		f.Admin.Patch("/sign-in", s.settings(way)).ExpectStatus(ok)
		f.NewBrowser().Open("/account").ExpectText("User name").Submit("/sign-in", "email", " Ada ", "password", campusPass).ExpectStatus(ok).ExpectText(ada.Email)
	}
	f.NewBrowser().SignIn(ada.Email, campusPass).ExpectStatus(ok)
	guest.SignIn()

	// A new name and address are still the same entry. A new entry under the old ones is not.
	change := ldap.NewModifyRequest(dn, nil)
	change.Replace("mail", []string{"lovelace@example.org"})
	testenv.RequireNoError(t, s.Modify(change))
	testenv.RequireNoError(t, s.ModifyDN(ldap.NewModifyDNRequest(dn, "uid=lovelace", true, "")))
	f.NewBrowser().SignIn("lovelace", campusPass).ExpectStatus(ok)
	ada.Get("/me").ExpectStatus(ok).ExpectFields(object{"email": "lovelace@example.org"})
	s.person("ada", "lovelace@example.org")
	f.NewBrowser().SignIn("ada", campusPass).ExpectStatus(forbidden).ExpectText("belongs to another sign-in")

	f.Admin.Post("/people/"+ada.ID+"/deactivate", nil).ExpectStatus(noContent)
	f.NewBrowser().SignIn("lovelace", campusPass).ExpectStatus(forbidden).ExpectText("deactivated")

	s.person("bo", "bo@example.org")
	f.NewBrowser().SignIn("bo", campusPass).ExpectStatus(forbidden).ExpectText("invite that address")
	f.Admin.Patch("/sign-in", object{"newcomers": "approval"}).ExpectStatus(ok)
	f.NewBrowser().SignIn("bo", campusPass).ExpectStatus(ok).ExpectText("Waiting for approval")
	f.Admin.Get("/newcomers").ExpectStatus(ok).ExpectFields(object{"items.0.name": "Dr bo"})

	f.Admin.Patch("/sign-in", s.settings(object{"enabled": false})).ExpectStatus(ok)
	f.NewBrowser().SignIn("bo", campusPass).ExpectStatus(unauthorized)
}

func TestADirectoryAdmitsOnlyTheOneEntryWithItsPassword(t *testing.T) {
	t.Parallel()
	f, s := testenv.New(t), newSlapd(t)
	f.Admin.Patch("/sign-in", s.settings()).ExpectStatus(ok)
	s.person("ada", f.CreateResearcher("Ada").Email)
	shared := f.CreateResearcher("Shared").Email
	for _, uid := range []string{"one", "two", "three"} {
		s.person(uid, shared)
	}
	for login, password := range map[string]string{
		"ada": "", "ada@example.org": "wrong", "": campusPass, "nobody": campusPass, shared: campusPass,
		"ad*": campusPass, "x)(uid=ada": campusPass, `\61da`: campusPass,
	} {
		f.NewBrowser().SignIn(login, password).ExpectStatus(unauthorized).ExpectText("do not match")
	}
	f.ExpectRowCount(0, "identity")
}

func TestGuessesAtAnEntryAreThrottledUnderAllItsLogins(t *testing.T) {
	t.Parallel()
	f, s := testenv.New(t), newSlapd(t)
	f.Admin.Patch("/sign-in", s.settings()).ExpectStatus(ok)
	logins := []string{"ada", f.CreateResearcher("Ada").Email}
	s.person(logins[0], logins[1])
	f.NewBrowser().SignIn("ADA", campusPass).ExpectStatus(ok)
	f.ExpectRowCount(0, "sign_in_attempt")
	for i := range 10 {
		f.NewBrowser().SignIn(logins[i%2], "a wrong guess").ExpectStatus(unauthorized)
	}
	f.NewBrowser().SignIn("ada", campusPass).ExpectStatus(http.StatusTooManyRequests)
}

func TestADirectorysGroupsGiveRoles(t *testing.T) {
	t.Parallel()
	f, s := testenv.New(t), newSlapd(t)
	ada := f.CreateResearcher("Ada")
	techs := s.group("techs", s.person("ada(1)", ada.Email))
	for _, filter := range []string{"", "(member={dn})"} {
		for _, step := range [][2]string{{strings.ToUpper(techs), "staff"}, {"cn=techs,ou=other," + base, "researcher"}} {
			f.Admin.Patch("/sign-in", s.settings(object{"group_filter": filter, "staff_groups": step[:1]})).ExpectStatus(ok)
			f.NewBrowser().SignIn("ada(1)", campusPass).ExpectStatus(ok)
			ada.Get("/me").ExpectStatus(ok).ExpectFields(object{"role": step[1]})
		}
	}
}

func TestTheCheckNamesWhatIsWrongWithADirectory(t *testing.T) {
	t.Parallel()
	f, s := testenv.New(t), newSlapd(t)
	techs := s.group("techs", s.person("ada", f.CreateResearcher("Ada").Email))
	stranger, _ := selfSigned(t)
	for _, wrong := range []struct {
		field   string
		changes object
	}{
		{"ldap.ca", object{"ca": ""}},
		{"ldap.ca", object{"ca": stranger, "url": s.startTLS}},
		{"ldap.ca", object{"url": strings.Replace(s.ldaps, "127.0.0.1", "localhost", 1)}},
		{"ldap.url", object{"url": strings.Replace(s.startTLS, "ldap:", "ldaps:", 1)}},
		{"ldap.bind_password", object{"bind_password": "wrong"}},
		{"ldap.base_dn", object{"base_dn": "ou=missing," + base}},
		{"ldap.base_dn", object{"bind_dn": ""}},
		{"ldap.user_filter", object{"user_filter": "(cn={login})"}},
		{"ldap.email_attribute", object{"email_attribute": "sn"}},
	} {
		f.Admin.Patch("/sign-in", s.settings(wrong.changes)).ExpectStatus(ok)
		wantList(t, faulted(f.Admin.Post("/sign-in/ldap/check", object{"login": "ada"}).ExpectErrorCode(refusal.Rule)), wrong.field)
		if b := f.NewBrowser(); b.SignIn("ada", campusPass).Status == ok {
			t.Errorf("a sign-in worked with %v", wrong.changes)
		}
	}

	page := f.Admin.SignIn().Open("/admin/sign-in").Submit("/ldap", "login", "ada", "do", "check").ExpectStatus(unfit).ExpectText("saved, but the check failed")
	wantList(t, page.GetForm("/ldap").Invalid, "ldap.email_attribute")
	page.Submit("/ldap", "ldap.email_attribute", "mail", "ldap.staff_groups", "cn=other,"+base+"\r\n"+techs, "do", "check").
		ExpectStatus(ok).ExpectText("Dr ada, ada@example.org", "make them staff")
}
