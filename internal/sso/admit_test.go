package sso_test

import (
	"net/http"
	"strings"
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/test/testenv"
)

var unverified = object{"email_verified": false}

func TestOneAccountThroughoutUntilItIsDeactivated(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	ada, bo := c.CreateResearcher("Ada"), c.CreateResearcher("Bo")
	const card = "0004518273"
	c.Admin.Post("/people/"+ada.ID+"/cards", object{"number": card}).ExpectStatus(created)
	feed := strings.TrimPrefix(ada.Post("/feeds", nil).ExpectStatus(created).Text("url"), c.URL)
	c.NewBrowser().Open(feed)
	var b *testenv.Browser
	for _, step := range []struct {
		as   user
		want string
	}{
		{person("1", "ada@example.org"), "ada@example.org"},
		{person("1", "Ada@Example.org"), "Ada@Example.org"},
		{person("1", "lovelace@example.org"), "lovelace@example.org"},
		{person("1", "claimed@example.org", unverified), "lovelace@example.org"},
		{person("1", bo.Email), "lovelace@example.org"},
		{person("1", ""), "lovelace@example.org"},
	} {
		b = c.admit(t, step.as)
		b.Open("/account").ExpectText(step.want, "through your institution")
		ada.Get("/me").ExpectStatus(ok).ExpectFields(object{"email": step.want})
	}
	c.ExpectRowCount(3, "person")
	c.ExpectRowCount(2, "audit where type = 'identity.followed'")

	c.Admin.Post("/people/"+ada.ID+"/deactivate", nil).ExpectStatus(noContent)
	c.refuse(t, person("1", "lovelace@example.org"), forbidden, "deactivated")
	c.refuse(t, person("1", "fresh@example.org"), forbidden, "deactivated")
	c.refuse(t, person("2", "lovelace@example.org"), forbidden, "deactivated")
	ada.Get("/me").ExpectErrorCode(refusal.Unauthenticated)
	if b.IsSignedIn() {
		t.Error("the sign-in outlived the account")
	}
	c.NewBrowser().Get(feed).ExpectStatus(http.StatusNotFound)
	if _, _, err := station.NewRegistry(c.Pool, nil).Tap(t.Context(), station.Station{}, card); refusal.CodeOf(err) != refusal.Forbidden {
		t.Errorf("the card gave %v", err)
	}
}

func TestOnlyAVerifiedAddressJoinsAnAccountAndOnlyOnce(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	ada := c.CreateResearcher("Ada")
	unsaid := object{"email_verified": nil}
	c.refuse(t, person("1", "stranger@example.org"), forbidden, "invite that address")
	for _, policy := range []string{"invite_only", "approval"} {
		c.Admin.Patch("/sign-in", object{"newcomers": policy}).ExpectStatus(ok)
		c.refuse(t, person("1", ada.Email, unverified), forbidden, "has not verified")
		c.refuse(t, person("1", ada.Email, unsaid), forbidden, "has not verified")
	}
	c.set(object{"trust_email": true}).ExpectStatus(ok)
	c.refuse(t, person("1", ada.Email, unverified), forbidden, "has not verified")
	b := c.admit(t, person("1", "ADA@example.org", unsaid))
	c.refuse(t, person("2", ada.Email), forbidden, "belongs to another sign-in")

	c.Admin.SignIn().Open("/admin/people/" + ada.ID).Submit("/detach").Confirm().ExpectStatus(ok)
	if b.IsSignedIn() {
		t.Error("the sign-in outlived its identity")
	}
	c.admit(t, person("2", ada.Email))
	c.refuse(t, person("1", ada.Email), forbidden, "belongs to another sign-in")
	c.Admin.Post("/people/"+c.Admin.ID+"/detach", nil).ExpectErrorCode(refusal.Rule)
	c.ExpectRowCount(2, "person")
}

func TestAPasswordBesideTheProviderTakesAnAdminsWord(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	ada, admin := c.CreateResearcher("Ada"), c.Admin.SignIn()
	ada.SignIn()
	people := "/people/" + ada.ID
	link := func(query string) string {
		return strings.TrimPrefix(c.Admin.Post(people+"/link"+query, nil).ExpectStatus(created).Text("link"), c.URL)
	}
	earlier := link("")
	c.admit(t, person("1", ada.Email))
	c.NewBrowser().SignIn(ada.Email, testenv.Password).ExpectStatus(unauthorized)
	c.NewBrowser().Get(earlier).ExpectStatus(http.StatusNotFound)
	c.Admin.Post(people+"/link", nil).ExpectErrorCode(refusal.ConfirmationRequired)
	c.Admin.Post("/people", object{"name": ada.Name, "email": ada.Email}).ExpectErrorCode(refusal.Invalid)

	// However else a link came to be, it does not work.
	_, err := c.Pool.Exec(t.Context(), "insert into link values ($1, $2, 'infinity')", account.Secret("stray").Hash(), id.Person(ada.ID))
	testenv.RequireNoError(t, err)
	c.NewBrowser().Get("/password/stray").ExpectStatus(http.StatusNotFound)

	admin.Open("/admin" + people).Submit("/link").ExpectStatus(ok).ExpectText("A new link")
	asked := link("?beside_provider=true")
	directory := account.NewDirectory(c.Pool)
	invitee := account.Person{ID: id.Person(ada.ID), Profile: account.Profile{Email: ada.Email}}
	mailed, err := directory.MailedLink(t.Context(), invitee, false)
	testenv.RequireNoError(t, err)
	c.NewBrowser().Open(string(mailed))
	c.NewBrowser().Open(asked).Submit(asked, "password", testenv.Password).ExpectStatus(ok)
	c.admit(t, person("1", ada.Email))
	b := ada.SignIn()
	admin.Open("/admin" + people).Submit("/remove-password").Confirm().ExpectStatus(ok)
	if b.SignIn(ada.Email, testenv.Password).ExpectStatus(unauthorized); b.IsSignedIn() {
		t.Error("the sign-in outlived its password")
	}
	c.Admin.Delete("/people/" + c.Admin.ID + "/password").ExpectErrorCode(refusal.Rule)

	// An admin keeps theirs, and can reset it.
	c.admit(t, person("2", c.Admin.Email))
	c.Admin.SignIn()
	testenv.RequireNoError(t, directory.AskForReset(t.Context(), c.Admin.Email))
	recipient := account.Person{ID: id.Person(c.Admin.ID), Profile: account.Profile{Email: c.Admin.Email}}
	mailed, err = directory.MailedLink(t.Context(), recipient, true)
	testenv.RequireNoError(t, err)
	c.NewBrowser().Open(string(mailed)).ExpectText("Choose a password")
}

func TestGroupsGiveAndTakeOnlyTheRolesThatTheyAreNamedFor(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	c.Admin.SignIn()
	ada := c.CreateResearcher("Ada")
	staff, admin := object{"staff_groups": []string{"techs"}}, object{"admin_groups": []string{"heads"}}
	for _, step := range []struct {
		mapping object
		had     string
		groups  any
		want    string
	}{
		{nil, "admin", []string{"techs"}, "admin"},
		{nil, "staff", nil, "staff"},
		{staff, "researcher", "techs", "staff"},
		{staff, "admin", nil, "admin"},
		{admin, "staff", nil, "staff"},
		{staff.With(admin), "researcher", []string{"techs", "heads"}, "admin"},
		{staff.With(admin), "admin", []string{"techs"}, "staff"},
		{staff.With(admin), "staff", []string{"Techs", "techs-alumni"}, "researcher"},
	} {
		c.set(step.mapping).ExpectStatus(ok)
		c.Admin.Patch("/people/"+ada.ID, object{"role": step.had}).ExpectStatus(ok)
		c.admit(t, person("1", ada.Email, object{"groups": step.groups}))
		ada.Get("/me").ExpectStatus(ok).ExpectFields(object{"role": step.want})
	}
	c.ExpectRowCount(4, "audit where type = 'identity.followed' and details->'changes'->0->>'field' = 'role'")
}

func TestGroupsNeverTakeTheLastAdmin(t *testing.T) {
	t.Parallel()
	c := newCampus(t)
	admins := []*testenv.Person{c.Admin, c.CreatePerson("Bo", account.Admin), c.CreatePerson("Cy", account.Admin)}
	c.CreatePerson("Invited", account.Admin)
	for _, admin := range admins {
		c.admit(t, person(admin.ID, admin.Email))
	}
	c.set(object{"admin_groups": []string{"mistyped"}}).ExpectStatus(ok)
	testenv.RunConcurrently(len(admins), func(i int) *testenv.Response {
		_, page := c.signIn(person(admins[i].ID, admins[i].Email))
		return page.Response
	})
	c.ExpectRowCount(1, "person where role = 'admin' and single_sign_on")
	c.ExpectRowCount(1, "audit where type = 'identity.last_admin_kept'")
}

func TestNewcomersWaitForAnAdmin(t *testing.T) {
	t.Parallel()
	c := newCampus(t, object{"staff_groups": []string{"techs"}})
	sam, admin := c.CreatePerson("Sam", account.Staff), c.Admin.SignIn()
	admin.Open("/admin/sign-in").Submit("/admin/sign-in", "newcomers", "approval").ExpectStatus(ok)
	ada := person("1", "ada@example.org", object{"groups": []string{"techs"}})
	bo := person("2", "bo@example.org", unverified, object{"name": "<b>Bo</b>"})
	for _, u := range []user{ada, ada, bo} {
		c.refuse(t, u, ok, "Waiting for approval")
	}
	c.ExpectRowCount(2, "person")
	c.Admin.Get("/inbox").ExpectStatus(ok).ExpectFields(object{"items.#": 2, "items.0.text": "Ada Lovelace (ada@example.org) asks for an account. Approve or decline it."})
	sam.Get("/inbox").ExpectStatus(ok).ExpectFields(object{"items.#": 0})
	waiting := c.Admin.Get("/newcomers").ExpectStatus(ok).ExpectFields(object{"items.#": 2, "items.1.verified": false}).Get("items").CollectText("id")
	first, second := "/newcomers/"+waiting[0], "/newcomers/"+waiting[1]
	sam.Get("/newcomers").ExpectErrorCode(refusal.Forbidden)
	sam.Post(first+"/approve", nil).ExpectErrorCode(refusal.Forbidden)
	sam.Post(first+"/decline", nil).ExpectErrorCode(refusal.Forbidden)

	admin.Open("/admin/people").ExpectText("<b>Bo</b>", "Unverified address").Submit(first+"/approve", "lab", "Babbage").ExpectStatus(ok).ExpectText("can now sign in")
	c.Admin.Post(first+"/approve", nil).ExpectStatus(ok).ExpectFields(object{"role": "staff", "lab": "Babbage", "single_sign_on": true})
	c.admit(t, ada)
	c.ExpectRowCount(1, "audit where type = 'newcomer.approved'")
	c.ExpectRowCount(0, "link where person_id = $1", waiting[0])

	admin.Post("/admin"+second+"/decline", nil).Confirm().ExpectStatus(ok)
	c.Admin.Post(second+"/decline", nil).ExpectStatus(noContent)
	c.refuse(t, bo, forbidden, "was declined")
	c.Admin.Get("/newcomers").ExpectStatus(ok).ExpectFields(object{"items.#": 0})
	c.ExpectRowCount(1, "audit where type = 'newcomer.declined'")

	_, err := c.Pool.Exec(t.Context(), "update newcomer set asked_at = now() - interval '31 days'")
	testenv.RequireNoError(t, err)
	c.refuse(t, bo, ok, "Waiting for approval")
	c.Admin.Post(second+"/approve", nil).ExpectErrorCode(refusal.NotFound)
	c.CreateResearcher("Bo")
	c.Admin.Post("/newcomers/"+c.Admin.Get("/newcomers").ExpectStatus(ok).Text("items.0.id")+"/approve", nil).ExpectErrorCode(refusal.Taken)
	c.admit(t, person("2", "bo@example.org"))
	c.ExpectRowCount(0, "newcomer")
}
