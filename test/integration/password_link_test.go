package integration

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

const newPassword = "a different password"

func createPasswordLink(f *testenv.Facility, personID string) (path string) {
	link := f.Admin.Post("/people/"+personID+"/link", nil).ExpectStatus(http.StatusCreated).Text("link")
	return strings.TrimPrefix(link, f.URL)
}

func createFeed(f *testenv.Facility, owner *testenv.Person) (feedID, path string) {
	feed := owner.Post("/feeds", nil).ExpectStatus(http.StatusCreated)
	return feed.ID(), strings.TrimPrefix(feed.Text("url"), f.URL)
}

func requestPasswordReset(f *testenv.Facility, email string) *testenv.Page {
	return f.NewBrowser().Open("/forgot").Submit("/forgot", "email", email).ExpectStatus(http.StatusOK)
}

func TestAddressChangeRevokesLinksAndInvitesNewAddress(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	mail := f.EnableMail()
	invited := f.Admin.Post("/people", testenv.Object{"name": "Sam", "email": "typo@example.org", "role": "staff"}).
		ExpectStatus(http.StatusCreated)
	misdirected := mail.WaitForMail("typo", "You are invited")

	f.Admin.SignIn().Open("/admin/people/"+invited.ID()).Submit(invited.ID(), "email", "sam@example.org").
		ExpectText("sam@example.org is invited")

	f.NewBrowser().Get(misdirected.Paths()[0]).ExpectStatus(http.StatusNotFound)
	f.NewBrowser().Get(strings.TrimPrefix(invited.Text("link"), f.URL)).ExpectStatus(http.StatusNotFound)
	f.NewBrowser().Open(mail.WaitForMail("sam", "You are invited").Paths()[0])
}

func TestAddressChangeRevokesResetLinkWithoutInviting(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	ada.SignIn()
	link := createPasswordLink(f, ada.ID)

	f.Admin.Patch("/people/"+ada.ID, testenv.Object{"email": "lovelace@example.org"}).ExpectStatus(http.StatusOK)

	f.NewBrowser().Get(link).ExpectStatus(http.StatusNotFound)
	f.ExpectRowCount(0, "link where person_id = $1", ada.ID)
}

func TestResetLinkExpiresBeforeOpenInvitation(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	mail := f.EnableMail()
	ada := f.CreateResearcher("Ada")
	invitationPath := mail.WaitForMail("ada", "You are invited").Paths()[0]
	requestPasswordReset(f, ada.Email)
	resetPath := mail.WaitForMail("ada", "Set a new password").Paths()[0]

	f.Clock.Advance(2*time.Hour - time.Second)
	f.NewBrowser().Open(resetPath)
	f.Clock.Advance(time.Second)

	f.NewBrowser().Get(resetPath).ExpectStatus(http.StatusNotFound)
	f.NewBrowser().Open(invitationPath)
}

func TestResetRequestHasSameTrueAnswerForEveryAddress(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada, ben := f.CreateResearcher("Ada"), f.CreateResearcher("Ben")
	addIdentity(f, ben)
	f.EnableMail()

	expected := requestPasswordReset(f, ada.Email).ExpectText("at most one link in 5 minutes", "its institution").Text

	for _, email := range []string{ada.Email, ben.Email, "nobody@example.org"} {
		assert.Equal(t, expected, requestPasswordReset(f, email).Text, email)
	}
	f.ExpectRowCount(1, "audit where type = 'person.reset_requested'")
}

func TestPasswordResetRevokesKeysAndFeedsByDefault(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	ada.SignIn()
	_, feedPath := createFeed(f, ada)
	link := createPasswordLink(f, ada.ID)
	page := f.NewBrowser().Open(link).ExpectText("API key: tests", "Calendar feed: My own reservations")

	page.Submit(link, "password", newPassword).ExpectStatus(http.StatusOK)

	ada.Get("/me").ExpectErrorCode("unauthenticated")
	f.NewBrowser().Get(feedPath).ExpectStatus(http.StatusNotFound)
	f.ExpectRowCount(2, "audit where type like '%revoked'")
}

func TestPasswordResetKeepsOnlyUncheckedCredentials(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	ada.SignIn()
	feedID, feedPath := createFeed(f, ada)
	link := createPasswordLink(f, ada.ID)
	page := f.NewBrowser().Open(link)
	ada.Post("/keys", testenv.Object{"name": "created after the form was opened"}).ExpectStatus(http.StatusCreated)

	page.Submit(link, "password", newPassword, "revoke", feedID).ExpectStatus(http.StatusOK)

	keys := ada.Get("/keys").ExpectStatus(http.StatusOK)
	assert.Equal(t, []string{"tests"}, keys.Get("items").CollectText("name"))
	f.NewBrowser().Get(feedPath).ExpectStatus(http.StatusNotFound)
}

func TestPasswordChangeRevokesOnlyCheckedCredentials(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	feedID, feedPath := createFeed(f, f.Admin)
	page := f.Admin.SignIn().Open("/account")
	require.Empty(t, page.GetForm("/password").Values["revoke"])

	page.Submit("/password", "current", testenv.Password, "password", newPassword, "revoke", feedID).
		ExpectStatus(http.StatusOK)

	f.Admin.Get("/me").ExpectStatus(http.StatusOK)
	f.NewBrowser().Get(feedPath).ExpectStatus(http.StatusNotFound)
}

func TestInvitationKeepsExistingQualifications(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	for _, slug := range []string{"sem", "tem"} {
		f.CreateInstrument(slug, testenv.Object{"policy": testenv.Object{"training_required": true}})
	}
	ada := f.CreateResearcher("Ada")
	expiresAt := f.Hour(1000)
	f.Admin.Put("/instruments/tem/qualifications/"+ada.ID, testenv.Object{"level": "supervised", "expires_at": expiresAt}).
		ExpectStatus(http.StatusOK)

	f.Admin.SignIn().Post("/admin/people/invite", url.Values{
		"people": {ada.Email}, "role": {"researcher"}, "trained": {"sem", "tem"},
	}).ExpectStatus(http.StatusOK)

	f.ExpectRowCount(1, "qualification where instrument = 'tem' and level = 'supervised' and expires_at = $1", expiresAt)
	f.ExpectRowCount(1, "qualification where instrument = 'sem' and level = 'independent'")
}

func TestCorrectingMisdirectedAddressRevokesRecipientsAccess(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	mail := f.EnableMail()
	recipient := f.CreateResearcher("Ada")
	recipientBrowser := recipient.SignIn()
	_, feedPath := createFeed(f, recipient)

	f.Admin.SignIn().Open("/admin/people/"+recipient.ID).
		Submit(recipient.ID, "email", "sam@example.org", "misdirected", "on").ExpectText("sam@example.org is invited")

	recipient.Get("/me").ExpectErrorCode("unauthenticated")
	assert.NotContains(t, recipientBrowser.Get("/account").Text, "sam@example.org")
	f.NewBrowser().Get(feedPath).ExpectStatus(http.StatusNotFound)
	f.ExpectRowCount(1, "person where id = $1 and password_hash is null", recipient.ID)
	f.NewBrowser().Open(mail.WaitForMail("sam", "").Paths()[0])
}

func TestMisdirectedAddressMustBeChanged(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	ada := f.CreateResearcher("Ada")
	ada.SignIn()

	f.Admin.SignIn().Open("/admin/people/"+ada.ID).Submit(ada.ID, "misdirected", "on").
		ExpectStatus(http.StatusUnprocessableEntity).ExpectText("Enter the correct address")

	ada.Get("/me").ExpectStatus(http.StatusOK)
}
