package server_test

import (
	"testing"

	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/test/testenv"
)

func TestAnInstrumentIsAddedAndEditedByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	admin := f.Admin.SignIn()
	admin.Open("/admin/instruments/new?from=confocal").Submit("/admin/instruments",
		"name", "Cryo TEM", "policy.term", "2 hours", "recovery[1].name", "Vent", "recovery[1].kind", "staff",
	).ExpectStatus(ok)
	f.Admin.Get("/instruments/cryo-tem").ExpectStatus(ok).ExpectFields(object{"policy.term": "2h", "policy.walk_up": true, "recovery_steps.0.name": "Vent", "recovery_steps.#": 2})

	const edit = "/admin/instruments/cryo-tem"
	admin.Open(edit).Submit(edit).ExpectStatus(ok)
	f.ExpectRowCount(0, "audit where type = 'instrument.changed'")
	admin.Open(edit).Submit(edit, "location", "Room 12").ExpectStatus(ok)
	admin.Open("/instruments/cryo-tem").ExpectText("Room 12")
}

func TestEveryKindOfRuleIsSavedAndRemovedByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	admin := f.Admin.SignIn()
	period := []string{"periods[0].days", "1", "periods[0].from", "9am", "periods[0].to", "18:00"}
	kinds := map[string][]string{
		"hours": period, "peak": period, "holidays": {"dates", "2040-12-25\n1 Jan 2041"}, "quota": {"limit", "8", "instruments", "tem"},
		"longest": {"length", "4 h"}, "notice": {"length", "1 day"}, "gap": {"length", "1 h"},
	}
	for kind, fields := range kinds {
		admin.Open("/admin/rules/new?kind="+kind).Submit("/admin/rules", fields...).ExpectStatus(ok).ExpectText("Saved:")
	}
	rules := f.Admin.Get("/rules").ExpectStatus(ok).ExpectFields(object{"items.#": len(kinds)}).Get("items")
	admin.Open("/instruments/tem").ExpectText(rules.CollectText("sentence")...)
	for _, rule := range rules.CollectText("id") {
		admin.Open("/admin/rules/" + rule).Submit(rule).ExpectStatus(ok)
	}
	f.Admin.Get("/rules").ExpectStatus(ok).ExpectFields(object{"items": rules})
	for _, rule := range rules.CollectText("id") {
		admin.Open("/admin/rules/"+rule).Submit(rule, "do", "remove").ExpectStatus(ok)
	}
	f.ExpectRowCount(0, "rule")
}

func TestPeopleLabsAndTheFacilityAreEditedByForm(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	admin, ada := f.Admin.SignIn(), f.CreateResearcher("Ada")
	page := admin.Open("/admin/people/"+ada.ID).Submit(ada.ID, "lab", "Optics", "runs", "tem").ExpectStatus(ok)
	lab := f.Admin.Get("/labs").ExpectStatus(ok).Text("items.0.id")
	admin.Open("/admin/labs").Submit(lab, "name", "Photonics").ExpectStatus(ok)
	ada.Get("/me").ExpectStatus(ok).ExpectFields(object{"lab": "Photonics", "runs.0": "tem"})
	page.Submit("/deactivate").Confirm().ExpectStatus(ok).
		Submit("/reactivate").ExpectStatus(ok).ExpectText("They can sign in again.")
	admin.Open("/admin/people?q=ada&after=" + f.Admin.ID).ExpectText("Invite")

	admin.Open("/admin/facility").Submit("/admin/facility", "name", "Imaging Core", "hour12", "on").ExpectStatus(ok)
	f.Admin.Get("/facility").ExpectStatus(ok).ExpectFields(object{"name": "Imaging Core", "zone": "UTC", "hour12": true})
	admin.Open("/account").Submit("/revoke").Confirm().ExpectStatus(ok)
	f.Admin.Get("/me").ExpectErrorCode(refusal.Unauthenticated)
}
