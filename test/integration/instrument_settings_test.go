package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

// buildInterlock returns the settings of a relay at the address of the test's own server.
func (f staffFixture) buildInterlock(channel int) testenv.Object {
	return testenv.Object{"model": "webrelay", "address": f.URL, "channel": channel}
}

func TestStaleInstrumentFormKeepsColleagueEdit(t *testing.T) {
	f := newStaffFixture(t)
	stalePage := f.Admin.SignIn().Open(temSettingsPage)
	policy := testenv.Object{"policy": testenv.Object{"training_required": true}}
	f.Admin.Patch("/instruments/tem", policy).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(temSettingsPage, "location", "B12").ExpectStatus(http.StatusPreconditionFailed)
	conflict.ExpectText("People need a current qualification is now “on”")
	conflict.Submit(temSettingsPage).ExpectStatus(http.StatusOK)

	f.getTEM().ExpectFields(testenv.Object{"location": "B12", "policy.training_required": true})
}

func TestStaleRuleFormKeepsColleagueEdit(t *testing.T) {
	f := newStaffFixture(t)
	rule := testenv.Object{"kind": "notice", "length": "1h"}
	ruleID := f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.Admin.SignIn().Open("/admin/rules/" + ruleID)
	f.Admin.Put("/rules/"+ruleID, rule.With(testenv.Object{"instruments": []string{"tem"}})).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(ruleID, "length", "2 h").ExpectStatus(http.StatusPreconditionFailed)
	conflict.Submit(ruleID).ExpectStatus(http.StatusOK)

	rules := f.Admin.Get("/rules").ExpectStatus(http.StatusOK)
	rules.ExpectFields(testenv.Object{"items.0.instruments": []string{"tem"}, "items.0.length": "2h"})
}

func TestStaleInterlockFormConflicts(t *testing.T) {
	f := newStaffFixture(t)
	f.Admin.Put("/instruments/tem/interlock", f.buildInterlock(1)).ExpectStatus(http.StatusOK)
	stalePage := f.Admin.SignIn().Open("/instruments/tem/room")
	f.Admin.Put("/instruments/tem/interlock", f.buildInterlock(2)).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit("/interlock", "username", "relay")

	conflict.ExpectStatus(http.StatusPreconditionFailed).ExpectText("Output is now “2”")
}

func TestSavingInterlockConfirmsEndOfOverride(t *testing.T) {
	f := newStaffFixture(t)
	f.Admin.Put("/instruments/tem/interlock", f.buildInterlock(1)).ExpectStatus(http.StatusOK)
	page := f.Admin.SignIn().Open("/instruments/tem/room")
	override := testenv.Object{"override": "ignore", "reason": "Relay broken"}
	f.Admin.Post("/instruments/tem/interlock/override", override).ExpectStatus(http.StatusOK)

	confirmation := page.Submit("/interlock", "username", "relay")

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("override ends")
}

func TestSettingsRoutesRejectStaleETag(t *testing.T) {
	f := newTrainedFixture(t)
	rule := testenv.Object{"kind": "notice", "length": "1h"}
	ruleID := f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated).ID()
	f.Admin.Put("/instruments/tem/interlock", f.buildInterlock(1)).ExpectStatus(http.StatusOK)

	for _, edit := range []struct {
		method, path string
		body         testenv.Object
	}{
		{http.MethodPatch, "/instruments/tem", testenv.Object{"location": "B12"}},
		{http.MethodPut, "/rules/" + ruleID, rule.With(testenv.Object{"length": "2h"})},
		{http.MethodPut, "/instruments/tem/interlock", f.buildInterlock(2)},
		{http.MethodPut, "/instruments/tem/qualifications/" + f.ada.ID, testenv.Object{"level": "expert"}},
	} {
		etag := f.Admin.Get(edit.path).Header.Get("ETag")
		require.NotEmpty(t, etag, edit.path)
		conditional := f.Admin.WithHeader("If-Match", etag)

		saved := conditional.Do(edit.method, edit.path, edit.body)
		saved.ExpectStatus(http.StatusOK)
		assert.Equal(t, f.Admin.Get(edit.path).Header.Get("ETag"), saved.Header.Get("ETag"), edit.path)
		conditional.Do(edit.method, edit.path, edit.body).ExpectErrorCode("version_conflict")
	}
}

func TestSavingRuleKeepsRetiredInstrument(t *testing.T) {
	f := newStaffFixture(t)
	rule := testenv.Object{"kind": "notice", "length": "1h", "instruments": []string{"tem"}}
	ruleID := f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated).ID()
	f.Admin.Patch("/instruments/tem", testenv.Object{"retired": true}).ExpectStatus(http.StatusOK)

	f.Admin.SignIn().Open("/admin/rules/"+ruleID).Submit(ruleID, "length", "2 h").ExpectStatus(http.StatusOK)

	rules := f.Admin.Get("/rules").ExpectStatus(http.StatusOK)
	rules.ExpectFields(testenv.Object{"items.0.instruments": []string{"tem"}})
}

func TestInstrumentFormDerivesSlugFromAnyName(t *testing.T) {
	f := newStaffFixture(t)
	browser := f.Admin.SignIn()

	for _, name := range []string{"Ångström", "透射电镜", "扫描电镜", "New"} {
		page := browser.Open("/admin/instruments/new?from=confocal")
		page.Submit("/admin/instruments", "name", name).ExpectStatus(http.StatusOK)
	}

	slugs := f.Admin.Get("/instruments").ExpectStatus(http.StatusOK).Get("items").CollectText("slug")
	assert.Len(t, slugs, 5)
	assert.Contains(t, slugs, "angstrom")
}
