package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func buildDetailedRate() testenv.Object {
	return testenv.Object{
		"peak_hourly": "150.00", "basis": "booked", "no_show_percent": 80, "late_cancellation_percent": 50,
	}
}

func (f billingFixture) getLatestRate(slug string) testenv.JSON {
	return f.Admin.Get("/instruments/" + slug + "/rates").ExpectStatus(http.StatusOK).Get("items.1")
}

func TestRateFormStartsFromCurrentRate(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, buildDetailedRate().With(testenv.Object{"notice": "48h", "round_to": "15m"}))
	f.Clock.Advance(time.Hour)

	page := f.Admin.SignIn().Open("/admin/rates").Submit("/admin/rates", "hourly", "110")

	page.ExpectText("110.00 an hour, and 150.00 at peak", "steps of 15 min", "under 48 h")
	f.getLatestRate("tem").ExpectFields(buildDetailedRate())
}

func TestRateFormLoadsCurrentRateOfOtherInstrument(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, buildDetailedRate().With(testenv.Object{"notice": "48h"}))
	f.CreateInstrument("afm")
	f.Clock.Advance(time.Hour)

	conflict := f.Admin.SignIn().Open("/admin/rates").Submit("/admin/rates", "instrument", "tem", "hourly", "110")
	conflict.ExpectStatus(http.StatusPreconditionFailed).Submit("/admin/rates").ExpectStatus(http.StatusOK)

	f.getLatestRate("tem").ExpectFields(buildDetailedRate().With(testenv.Object{"hourly": "110.00"}))
}

func (f billingFixture) createPrice() string {
	price := testenv.Object{"name": "Staff time", "amount": "60", "unit": "per hour"}
	return f.Admin.Post("/prices", price).ExpectStatus(http.StatusCreated).ID()
}

func TestAddingExistingPriceIsConfirmedAndKeepsUnit(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createPrice()

	confirmation := f.Admin.SignIn().Open("/admin/rates").Submit("/admin/prices", "name", "Staff time", "amount", "65")
	confirmation.ExpectText("60.00", "65.00").Confirm()

	f.Admin.Get("/prices").ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"items.0.amount": "65.00", "items.0.unit": "per hour"})
}

func TestStalePriceFormKeepsColleaguesAmount(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	action := "/admin/prices/" + f.createPrice()
	stalePage := f.Admin.SignIn().Open("/admin/rates")
	f.Admin.Post("/prices", testenv.Object{"name": "Staff time", "amount": "70"}).ExpectStatus(http.StatusCreated)

	conflict := stalePage.Submit(action, "unit", "per session").ExpectStatus(http.StatusPreconditionFailed)
	conflict.Submit(action).ExpectStatus(http.StatusOK)

	f.Admin.Get("/prices").ExpectStatus(http.StatusOK).
		ExpectFields(testenv.Object{"items.0.amount": "70.00", "items.0.unit": "per session"})
}

func TestRemovingPriceRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	priceID := f.createPrice()

	confirmation := f.Admin.SignIn().Open("/admin/rates").Submit("/admin/prices/" + priceID + "/remove")

	assert.Len(t, f.Admin.Get("/prices").ExpectStatus(http.StatusOK).Get("items").CollectText("id"), 1)
	confirmation.Confirm().ExpectText("It is off the list")
}

func TestReplacingPriceGroupRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	stalePage := f.Admin.SignIn().Open("/admin/rates")
	f.Admin.Put("/people/"+f.ada.ID+"/price-group", testenv.Object{"price_group": "industry"}).
		ExpectStatus(http.StatusNoContent)

	confirmation := stalePage.Submit("/admin/payers", "email", f.ada.Email, "price_group", "academic")

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("from industry to academic")
	confirmation.Confirm().ExpectText("Their price group is set")
}

func TestRateFormClosesAfterChange(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.Clock.Advance(time.Hour)

	page := f.Admin.SignIn().Open("/admin/rates?instrument=tem&price_group=").Submit("/admin/rates", "hourly", "110")

	page.ExpectText("The rate is set")
	assert.Equal(t, "/admin/rates", page.URL.RequestURI())
}
