package integration

import (
	"encoding/csv"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func TestLogRejectsFromAfterTo(t *testing.T) {
	f, _, _ := startLeaseOnClock(t)

	page := f.Admin.SignIn().Get("/log?from=2041-06-12&to=2041-06-10").ExpectStatus(http.StatusUnprocessableEntity)

	page.ExpectText("The end must come after the start.")
	assert.NotContains(t, page.Text, "Nothing to show")
	f.Admin.Get("/audit?from=2041-06-12T00:00:00Z&to=2041-06-10T00:00:00Z").ExpectErrorCode("invalid")
	f.Admin.Get("/leases?from=2041-06-12T00:00:00Z&to=2041-06-10T00:00:00Z").ExpectErrorCode("invalid")
}

func TestLogPersonFilterPrefersExactAddress(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateResearcher("Ali")
	f.CreateResearcher("Li")

	f.Admin.SignIn().Open("/log?all=1&person=LI@example.org").ExpectText("added Li as researcher")
}

func TestInstrumentStaffFindOnlyPeopleInTheirInstrumentsLog(t *testing.T) {
	f, _, _ := startLeaseOnClock(t)
	f.CreateResearcher("Zoe")
	f.CreateResearcher("Zoltan")
	operator := f.CreateResearcher("Sam")
	f.Admin.Patch("/people/"+operator.ID, testenv.Object{"runs": []string{"tem"}}).ExpectStatus(http.StatusOK)
	browser := operator.SignIn()

	page := browser.Get("/log?all=1&instrument=tem&person=zo").ExpectStatus(http.StatusUnprocessableEntity)

	assert.NotContains(t, page.Text, "Zoltan")
	browser.Open("/log?all=1&instrument=tem&person=ada").ExpectText("Ada started a lease")
}

func TestLapseStoryRunsToTheNextHolder(t *testing.T) {
	f, _, lease := startLeaseOnClock(t)
	for number := range 8 {
		f.CreateResearcher(fmt.Sprint("Waiter", number)).Post("/instruments/tem/queue", nil).ExpectStatus(http.StatusCreated)
	}
	f.Clock.AdvanceTo(lease.Time("lapses_at").Add(time.Minute))
	f.Admin.Post("/instruments/tem/out-of-service", testenv.Object{"reason": "Leak"}).ExpectStatus(http.StatusOK)
	f.Admin.Delete("/instruments/tem/out-of-service").ExpectStatus(http.StatusNoContent)
	f.Clock.Advance(2 * time.Hour)
	f.CreateResearcher("Next").StartLease("tem", "Grid 2")

	f.Admin.SignIn().Open("/log").ExpectText(
		"out of service: Leak", "Waiter0’s offer was withdrawn", "Waiter7’s offer ran out", "Next started a lease")
}

func TestLapsesCSVNamesEachRowsStory(t *testing.T) {
	f, ada, first := startLeaseOnClock(t)
	f.Clock.Advance(5 * time.Hour)
	second := ada.StartLease("tem", "Grid 2")
	f.Clock.Advance(5 * time.Hour)

	rows, err := csv.NewReader(strings.NewReader(f.Admin.SignIn().Open("/log.csv").Body)).ReadAll()
	require.NoError(t, err)

	storyColumn := slices.Index(rows[0], "story")
	require.Equal(t, len(rows[0])-1, storyColumn)
	var storiesOfStarts []string
	for _, row := range rows {
		if slices.Contains(row, "lease.started") {
			storiesOfStarts = append(storiesOfStarts, row[storyColumn])
		}
	}
	assert.Equal(t, []string{first.ID(), first.ID(), second.ID()}, storiesOfStarts)
}

func TestStaleTokenEntryIsAWholeSentence(t *testing.T) {
	f, ada, lease := startLeaseOnClock(t)
	ada.Patch("/leases/"+lease.ID(), testenv.Object{"token": 1, "sample": "Grid 2"}).ExpectErrorCode("stale_token")

	f.Admin.SignIn().Open("/log?all=1").ExpectText("Ada tried to name the sample of the lease with a stale token")
}

func TestInboxLinksToOlderNotices(t *testing.T) {
	f, ada, _ := startLeaseOnClock(t)
	for number := range 101 {
		level := []string{"expert", "supervised"}[number%2]
		expiry := f.Hour(24 * number)
		f.Admin.Put("/instruments/tem/qualifications/"+ada.ID, testenv.Object{"level": level, "expires_at": expiry}).
			ExpectStatus(http.StatusOK)
	}
	browser := ada.SignIn()

	noticeCount := 0
	for path := "/inbox"; path != ""; {
		page := browser.Open(path)
		noticeCount += strings.Count(page.Text, "Alex qualified you")
		path = ""
		for _, link := range page.Links {
			if strings.HasPrefix(link, "/inbox?after=") {
				path = link
			}
		}
	}

	assert.Equal(t, 101, noticeCount)
}
