package integration

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

const failureLimit = 100

// exhaustFailureLimit sends wrong kiosk codes, which share the limit of wrong passwords and need no hash.
func exhaustFailureLimit(browser *testenv.Browser) {
	for range failureLimit {
		browser.Post("/kiosk/enrol", url.Values{"code": {"AAAA-AAAA"}}).ExpectStatus(http.StatusUnprocessableEntity)
	}
}

func TestConcurrentWrongPasswordsAreLimitedBeforeHashing(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	browser := f.NewBrowser()

	responses := testenv.RunConcurrently(190, func(index int) *testenv.Response {
		form := url.Values{"email": {fmt.Sprintf("user%d@example.org", index)}, "password": {"wrong"}}
		return browser.Post("/sign-in", form).Response
	})

	countByStatus := map[int]int{}
	for _, response := range responses {
		countByStatus[response.Status]++
	}
	assert.LessOrEqual(t, countByStatus[http.StatusUnauthorized], failureLimit)
	assert.Equal(t, 190, countByStatus[http.StatusUnauthorized]+countByStatus[http.StatusTooManyRequests])
	f.ExpectRowCount(countByStatus[http.StatusUnauthorized], "sign_in_attempt")
}

func TestKnownBrowserSignsInFromLimitedAddress(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	knownBrowser := f.Admin.On(f.StartReplica()).SignIn().On(f.Replica)
	knownBrowser.Open("/account").Submit("/sign-out")

	exhaustFailureLimit(f.NewBrowser())

	f.NewBrowser().SignIn(f.Admin.Email, testenv.Password).ExpectStatus(http.StatusTooManyRequests)
	f.NewBrowser().WithHeader("Cookie", "leasebook-known="+f.Admin.ID+".invalid").
		SignIn(f.Admin.Email, testenv.Password).ExpectStatus(http.StatusTooManyRequests)
	knownBrowser.SignIn(f.Admin.Email, testenv.Password).ExpectStatus(http.StatusOK)
}

func TestKnownBrowsersOfOnePersonShareOneLimit(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	first, second := f.Admin.SignIn(), f.Admin.SignIn()
	second.Open("/account").Submit("/sign-out")

	exhaustFailureLimit(first)

	second.SignIn(f.Admin.Email, testenv.Password).ExpectStatus(http.StatusTooManyRequests)
	f.NewBrowser().SignIn(f.Admin.Email, testenv.Password).ExpectStatus(http.StatusOK)
}

func TestInvalidAPIKeysAreLimitedAndValidKeysStillWork(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	sendInvalidKey := func(index int) *testenv.Response {
		return f.Admin.WithHeader("Authorization", fmt.Sprintf("Bearer lbk_invalid%d", index)).Get("/me")
	}
	for index := range failureLimit {
		sendInvalidKey(index).ExpectErrorCode("unauthenticated")
	}

	sendInvalidKey(failureLimit).ExpectErrorCode("rate_limited")

	ada := f.CreateResearcher("Ada")
	ada.Get("/me").ExpectStatus(http.StatusOK)
	f.Admin.Post("/people/"+ada.ID+"/deactivate", nil).ExpectStatus(http.StatusNoContent)
	ada.Get("/me").ExpectErrorCode("rate_limited")
}

const enrolledCard = "0004518273"

// createKiosk enrols a kiosk and Ada's card, and returns a function that taps a card there.
func createKiosk(f *testenv.Facility) (tapCard func(number string) *testenv.Page) {
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	f.Admin.Post("/people/"+ada.ID+"/cards", testenv.Object{"number": enrolledCard}).ExpectStatus(http.StatusCreated)
	station := f.Admin.Post("/stations", testenv.Object{"kind": "kiosk", "name": "B12", "instruments": []string{"tem"}})
	kiosk := f.NewBrowser()
	kiosk.Open("/kiosk").Submit("/enrol", "code", station.ExpectStatus(http.StatusCreated).Text("secret"))
	return func(number string) *testenv.Page { return kiosk.Post("/kiosk/tap", url.Values{"card": {number}}) }
}

func TestUnknownCardsDoNotLockOutEnrolledCards(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	tapCard := createKiosk(f)
	for index := range 10 {
		tapCard(fmt.Sprint(1000 + index)).ExpectStatus(http.StatusNotFound)
	}

	tapCard("2000").ExpectStatus(http.StatusTooManyRequests)

	tapCard(enrolledCard).ExpectStatus(http.StatusOK).ExpectText("Hello, Ada")
	f.ExpectRowCount(10, "tapped_card")
}

func TestGuessingCardNumbersIsLimited(t *testing.T) {
	t.Parallel()
	tapCard := createKiosk(testenv.New(t))

	for index := range failureLimit {
		tapCard(fmt.Sprint(1000 + index))
	}

	tapCard(enrolledCard).ExpectStatus(http.StatusTooManyRequests)
}

func TestRepeatedTapsOfOneClassAreNotGuesses(t *testing.T) {
	t.Parallel()
	const classSize = 40
	tapCard := createKiosk(testenv.New(t))

	for index := range 3 * classSize {
		tapCard(fmt.Sprint(1000 + index%classSize))
		tapCard(enrolledCard).ExpectStatus(http.StatusOK)
	}
}
