package server_test

import (
	"html"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestAStartingPointIsTheSameByFormAndByAPI(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	admin, points := f.Admin.SignIn(), f.Admin.Get("/starting-points").ExpectStatus(ok).ExpectFields(object{"items.#": 4})
	for i, key := range points.Get("items").CollectText("key") {
		point := points.Get("items." + string(rune('0'+i)))
		want := object{"policy": point.Get("policy"), "recovery_steps": point.Get("recovery"), "category": point.Text("category")}
		f.Admin.Post("/instruments", object{"slug": key, "name": key, "starting_point": key}).ExpectStatus(created).ExpectFields(want)

		admin.Open("/admin/instruments/new").ExpectText(point.Text("name"), point.Text("suits"))
		admin.Open("/admin/instruments/new?from="+key).ExpectText(point.Text("sentences.0")).Submit("/admin/instruments", "name", key+" 2").ExpectStatus(ok)
		f.Admin.Get("/instruments/" + key + "-2").ExpectStatus(ok).ExpectFields(want)
		admin.Open("/admin/instruments/new?copy="+key).Submit("/admin/instruments", "name", key+" 3").ExpectStatus(ok)
		f.Admin.Get("/instruments/" + key + "-3").ExpectStatus(ok).ExpectFields(want)
	}

	own := object{"slug": "own", "name": "Own", "starting_point": "confocal", "policy": object{"term": "2h"}}
	f.Admin.Post("/instruments", own).ExpectStatus(created).ExpectFields(object{"policy.term": "2h", "policy.increment": "1h"})
	f.Admin.Post("/instruments", own.With(object{"starting_point": "telescope"})).ExpectErrorCode(refusal.Invalid)
}

func TestTheGuideFollowsWhatExists(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	admin := f.Admin.SignIn()
	left := func(steps ...string) {
		t.Helper()
		f.Admin.Get("/guide").ExpectStatus(ok).ExpectFields(object{"left": append([]string{}, steps...)})
		if shown := strings.Contains(admin.Open("/").Text, "Skip the guide"); shown != (len(steps) > 0) {
			t.Errorf("with %v left, the board shows the guide: %t", steps, shown)
		}
	}
	left("instrument", "people", "lease")
	f.CreateInstrument("tem")
	f.Admin.StartLease("tem", "A test")
	left("people")
	f.CreateResearcher("Ada")
	left()

	// A replica that has seen the guide end does not read its table again.
	f.Exec("alter table facility drop column guide_dismissed")
	left()
}

func TestTheGuideIsForAdminsUntilOneSkipsIt(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreatePerson("Sam", account.Staff).SignIn().Open("/").ExpectText("as soon as an admin adds them")
	f.Admin.SignIn().Open("/").Submit("/guide/dismiss").ExpectStatus(ok).ExpectText("No instruments yet", "Add an instrument")
	f.Admin.On(f.StartReplica()).Get("/guide").ExpectStatus(ok).ExpectFields(object{"left.#": 0})
}

var invitationLink = regexp.MustCompile(`value="[^"]*(/password/\w+)"`)

func TestAPastedListIsInvitedTrainedAndFunded(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem", object{"policy": object{"training_required": true}})
	project := f.Admin.Post("/projects", object{"name": "Lenses"}).ExpectStatus(created).ID()
	sam, form := f.CreatePerson("Sam", account.Staff), f.Admin.SignIn().Open("/admin/people/invite")
	f.Exec("update person set password_hash = 'set' where id = $1", sam.ID)

	list := "Lovelace, Ada <ada@example.edu>; bo17@example.edu; " + sam.Email
	f.ExpectUnchanged(func() {
		form.Submit("/invite", "people", list+"; cho@example").ExpectStatus(unfit).ExpectText("“cho@example” is not a whole email address.")
	})
	fields := []string{"people", list, "lab", "Optics", "trained", "tem", "project", project}
	answer := form.Submit("/invite", fields...).ExpectStatus(ok).ExpectText("2 people are invited", "Ada Lovelace", "Has an account")
	links := invitationLink.FindAllStringSubmatch(html.UnescapeString(answer.Body), -1)
	if len(links) != 2 {
		t.Fatalf("the page has the links %v, want two", links)
	}
	f.ExpectUnchanged(func() {
		if again := form.Submit("/invite", fields...).ExpectStatus(ok); !strings.Contains(again.Body, links[0][1]) {
			t.Error("sending the form again does not show the same links")
		}
	})
	sam.Get("/me").ExpectStatus(ok).ExpectFields(object{"role": "staff", "lab": ""})
	f.Admin.Get("/projects/" + project).ExpectStatus(ok).ExpectFields(object{"members.#": 2})
	f.ExpectRowCount(2, "qualification where level = 'independent'")

	// Only a name that was guessed is asked for.
	if f.NewBrowser().Open(links[0][1]).GetForm(links[0][1]).Values.Has("name") {
		t.Error("Ada is asked for her name")
	}
	f.NewBrowser().Open(links[1][1]).Submit(links[1][1], "name", "Ben Okri", "password", testenv.Password).ExpectStatus(ok)
	wantList(t, f.Admin.Get("/people?q=optics").ExpectStatus(ok).Get("items").CollectText("name"), "Ada Lovelace", "Ben Okri")

	again := f.Admin.Post("/invitations", object{"people": "ada@example.edu\nbo17@example.edu", "role": "admin"}).ExpectStatus(ok)
	if again.ExpectFields(object{"items.0.role": "researcher"}); strings.Count(again.Text("items"), "/password/") != 1 {
		t.Errorf("only Ada needs a new link: %s", again.Text("items"))
	}
	f.Admin.Post("/invitations", object{"people": "cho@example.edu", "role": "staff"}).ExpectStatus(created).ExpectFields(object{"items.0.role": "staff"})
}

func TestEachRoleIsOfferedOnlyWhatItCanOpen(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Admin.Post("/instruments/tem/rates", object{"hourly": "10"}).ExpectStatus(created)
	ada, runner := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	f.Admin.Patch("/people/"+runner.ID, object{"runs": []string{"tem"}}).ExpectStatus(ok)

	for _, path := range []string{"/", "/projects"} {
		if links := ada.SignIn().Open(path).Links; slices.Contains(links, "/manage") || slices.Contains(links, "/floor") {
			t.Errorf("%s offers a researcher %v", path, links)
		}
	}
	for who, offered := range map[*testenv.Person]string{runner: "/log", f.CreatePerson("Sam", account.Staff): "/charges", f.Admin: "/admin/rates"} {
		browser := who.SignIn()
		links := browser.Open("/manage").Links
		if !slices.Contains(links, offered) {
			t.Errorf("%s is not offered %s", who.Email, offered)
		}
		for _, link := range links {
			browser.Get(link).ExpectStatus(ok)
		}
	}
}
