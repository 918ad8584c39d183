package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

// setRecoverySteps replaces tem's recovery with staff steps that have a timeout of one hour.
func (f staffFixture) setRecoverySteps(names ...string) {
	f.t.Helper()
	steps := []testenv.Object{}
	for _, name := range names {
		steps = append(steps, testenv.Object{"name": name, "kind": "staff", "timeout": "1h"})
	}
	f.Admin.Patch("/instruments/tem", testenv.Object{"recovery": steps}).ExpectStatus(http.StatusOK)
}

func TestConflictNeverAppliesRowEditToAnotherRow(t *testing.T) {
	f := newStaffFixture(t)
	f.setRecoverySteps("Vent", "Unload", "Pump")
	stalePage := f.Admin.SignIn().Open(temSettingsPage)
	f.setRecoverySteps("Unload", "Pump")

	conflict := stalePage.Submit(temSettingsPage, "recovery[1].timeout", "2 h")

	conflict.ExpectStatus(http.StatusPreconditionFailed).ExpectText("The recovery is now", "You changed it too")
	values := conflict.GetForm(temSettingsPage).Values
	assert.Equal(t, "Unload", values.Get("recovery[1].name"))
	assert.Equal(t, "2 h", values.Get("recovery[1].timeout"))
}

func TestConflictKeepsAddedRowAfterColleagueRemovesRows(t *testing.T) {
	f := newStaffFixture(t)
	f.setRecoverySteps("Vent", "Unload", "Pump")
	stalePage := f.Admin.SignIn().Open(temSettingsPage)
	f.setRecoverySteps("Vent")

	conflict := stalePage.Submit(temSettingsPage, "recovery[3].name", "Align")

	assert.Equal(t, "Align", conflict.GetForm(temSettingsPage).Values.Get("recovery[3].name"))
}

func TestConflictKeepsColleagueRowThatWasNotEdited(t *testing.T) {
	f := newStaffFixture(t)
	stalePage := f.Admin.SignIn().Open(temSettingsPage)
	questions := []testenv.Object{{"text": "Lamp hours", "moment": "finish", "kind": "number"}}
	f.Admin.Patch("/instruments/tem", testenv.Object{"questions": questions}).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(temSettingsPage, "location", "B12").ExpectStatus(http.StatusPreconditionFailed)
	conflict.Submit(temSettingsPage).ExpectStatus(http.StatusOK)

	assert.NotContains(t, conflict.Text, "You changed it too")
	f.getTEM().ExpectFields(testenv.Object{"location": "B12", "questions.0.kind": "number"})
}

func TestConflictNeverAppliesPeriodEditToOtherDays(t *testing.T) {
	f := newStaffFixture(t)
	monday := testenv.Object{"days": []string{"mon"}, "from": "09:00", "to": "18:00"}
	friday := monday.With(testenv.Object{"days": []string{"fri"}})
	rule := testenv.Object{"kind": "hours", "periods": []testenv.Object{monday, friday}}
	ruleID := f.Admin.Post("/rules", rule).ExpectStatus(http.StatusCreated).ID()
	stalePage := f.Admin.SignIn().Open("/admin/rules/" + ruleID)
	rule["periods"] = []testenv.Object{friday}
	f.Admin.Put("/rules/"+ruleID, rule).ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(ruleID, "periods[0].to", "12:00").ExpectText("You changed it too")

	assert.Equal(t, []string{"1"}, conflict.GetForm(ruleID).Values["periods[0].days"])
}
