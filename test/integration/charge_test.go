package integration

import (
	"net/http"
	"regexp"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func TestQuestionAndAnswerStayOnCharge(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	charge := f.createCharge(f.createProject("Grant"))
	f.bob.Post(charge+"/query", testenv.Object{"question": "Why a whole hour?"}).ExpectStatus(http.StatusNoContent)

	f.Admin.SignIn().Open(charge).Submit(charge+"/amend", "reason", "It ran that long.").ExpectStatus(http.StatusOK)

	browser := f.ada.SignIn()
	browser.Open(charge).ExpectText("Bob asked", "Why a whole hour?", "Alex answered", "It ran that long.")
	browser.Open("/inbox").ExpectText("It ran that long.")
	f.bob.SignIn().Open("/inbox").ExpectText("It ran that long.")
	f.ada.Get(charge).ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{
		"comments.0.kind": "question", "comments.0.author.name": "Bob",
		"comments.1.kind": "answer", "comments.1.text": "It ran that long.",
	})
}

func TestChargeOfClosedMonthMovesOnce(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	second, third := f.createProject("Second"), f.createProject("Third")
	charge := f.createCharge(f.createProject("First"))
	f.closeJune()
	browser := f.Admin.SignIn()
	stalePage := browser.Open(charge)
	f.Admin.Post(charge+"/amend", testenv.Object{"project": second, "reason": "Wrong grant"}).
		ExpectStatus(http.StatusNoContent)

	stalePage.Submit(charge+"/amend", "project", third, "reason", "Wrong grant").
		ExpectStatus(http.StatusPreconditionFailed)
	f.Admin.Post(charge+"/amend", testenv.Object{"project": third, "amount": "100", "reason": "Wrong grant"}).
		ExpectErrorCode("rule")

	f.Admin.Get("/months/2041-07").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"total": "0.00"})
	browser.Open(charge).ExpectText("Moved to Second")
	movedTo := f.Admin.Get(charge).ExpectStatus(http.StatusOK).Text("moved_to")
	f.Admin.Get("/charges/" + movedTo).ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"project": second})
}

func TestStaleAnswerDoesNotUndoCorrection(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	charge := f.createCharge("")
	f.ada.Post(charge+"/query", testenv.Object{"question": "Why?"}).ExpectStatus(http.StatusNoContent)
	stalePage := f.Admin.SignIn().Open(charge)
	f.Admin.Post(charge+"/amend", testenv.Object{"amount": "40", "reason": "Jam"}).ExpectStatus(http.StatusNoContent)

	conflict := stalePage.Submit(charge+"/amend", "reason", "It is right.")

	conflict.ExpectStatus(http.StatusPreconditionFailed).ExpectText("is now “40.00”")
	assert.Equal(t, "It is right.", conflict.GetForm(charge+"/amend").Values.Get("reason"))
	assert.Equal(t, []string{"40.00"}, f.listCharges().CollectText("amount"))
}

func TestBillingRoutesRejectStaleETag(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	projectID := f.createProject("Grant")
	project := "/projects/" + projectID
	charge := f.createCharge("")
	price := f.Admin.Post("/prices", testenv.Object{"name": "Grid", "amount": "5"}).ExpectStatus(http.StatusCreated)
	priceGroup := "/people/" + f.ada.ID + "/price-group"
	lease := "/leases/" + f.startLease(testenv.Object{}).ID()

	for _, route := range []struct {
		readPath, method, writePath string
		body                        testenv.Object
	}{
		{project, http.MethodPut, project, testenv.Object{"name": "Renamed"}},
		{charge, http.MethodPost, charge + "/amend", testenv.Object{"amount": "1", "reason": "Jam"}},
		{"/prices/" + price.ID(), http.MethodPost, "/prices", testenv.Object{"name": "Grid", "amount": "6"}},
		{priceGroup, http.MethodPut, priceGroup, testenv.Object{"price_group": "industry"}},
		{lease + "/quote", http.MethodPut, lease + "/funding", testenv.Object{"project": projectID}},
	} {
		etag := f.Admin.Get(route.readPath).Header.Get("ETag")
		require.NotEmpty(t, etag, route.readPath)
		conditional := f.Admin.WithHeader("If-Match", etag)
		saved := conditional.Do(route.method, route.writePath, route.body)
		require.Less(t, saved.Status, http.StatusMultipleChoices, saved.String())
		conditional.Do(route.method, route.writePath, route.body).ExpectErrorCode("version_conflict")
	}
}

func TestStaleProjectFormKeepsColleaguesBudget(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	projectID := f.createProject("Grant")
	project := "/projects/" + projectID
	browser := f.Admin.SignIn()
	stalePage := browser.Open(project)
	browser.Open(project).Submit(project, "budget", "500").ExpectStatus(http.StatusOK)

	conflict := stalePage.Submit(project, "fund_code", "R01").ExpectStatus(http.StatusPreconditionFailed)
	conflict.Submit(project).ExpectStatus(http.StatusOK)

	f.Admin.Get(project).ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"budget": "500.00", "fund_code": "R01"})
}

func TestClosingMonthRequiresConfirmation(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createCharge("")
	f.Clock.AdvanceTo(time.Date(2041, time.August, 1, 9, 0, 0, 0, time.UTC))

	confirmation := f.Admin.SignIn().Open("/charges?month=2041-07").Submit("/months/2041-07/close")

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("June 2041", "100.00", "cannot be undone")
	f.Admin.Get("/months/2041-06").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"closed": false})
	confirmation.Confirm().ExpectText("July 2041 is closed")
}

func TestMovingPersonalChargesConfirmsLinesAddedSincePageOpened(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	grant := f.createProject("Grant")
	f.createCharge("")
	statement := f.Admin.SignIn().Open("/statements/2041-06?person=" + f.ada.ID)
	f.createCharge("")

	confirmation := statement.Submit("/months/2041-06/move", "project", grant, "reason", "Grant work")

	confirmation.ExpectStatus(http.StatusConflict).ExpectText("2 lines", "200.00")
	confirmation.Confirm().ExpectText("Lines moved: 2")
}

func TestPersonalPayerSeesTotalAndStatementLink(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	f.createCharge("")
	f.createCharge("")
	f.createCharge(f.createProject("Grant"))

	page := f.ada.SignIn().Open("/account/charges")

	page.ExpectText("June 2041", "200.00")
	assert.Contains(t, page.Links, "/statements/2041-06?person="+f.ada.ID)
}

func TestRevenueChartDrawsNegativeAmount(t *testing.T) {
	t.Parallel()
	f := newBillingFixture(t, testenv.Object{})
	price := f.Admin.Post("/prices", testenv.Object{"name": "Grid", "amount": "40"}).ExpectStatus(http.StatusCreated)
	f.Admin.Post("/charges", testenv.Object{"person": f.ada.ID, "price": price.ID(), "quantity": "-1"}).
		ExpectStatus(http.StatusCreated)
	f.Clock.Advance(24 * time.Hour)
	f.createCharge("")
	browser := f.Admin.SignIn()
	negativeBar := regexp.MustCompile(`<rect [^>-]*><title>[^<]*−40\.00`)

	for _, grouping := range []string{"day", "instrument"} {
		page := browser.Open("/reports?topic=revenue&from=2041-06-12&to=2041-06-13&by=" + grouping)
		assert.True(t, negativeBar.MatchString(page.ExpectStatus(http.StatusOK).Body), "no bar by %s", grouping)
	}
}
