package integration

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"example.com/leasebook/test/testenv"
)

func TestSlotSearchLongerThanLimitIsRefused(t *testing.T) {
	f := newWaitingFixture(t)
	end := f.Clock.Now().AddDate(0, 0, 700).Format(time.RFC3339)

	f.ada.Get("/slots?length=1h&to=" + url.QueryEscape(end)).ExpectErrorCode("invalid")
}

func TestSlotSearchForOneDayFindsSlotThatEndsOnNextDay(t *testing.T) {
	f := newWaitingFixture(t)

	page := f.ada.SignIn().Open("/find?length=8+h&within=tomorrow&time_of_day=evening&instrument=tem")

	form := f.ada.SignIn().Open(f.findBookingLink(page)).GetForm("/reserve")
	expected := map[string]string{
		"start_date": "2041-06-13", "start_time": "18:00", "end_date": "2041-06-14", "end_time": "02:00",
	}
	for name, value := range expected {
		assert.Equal(t, value, form.Values.Get(name), name)
	}
}

func TestSlotSearchStartsBeforeLimitsOnlyTheStart(t *testing.T) {
	f := newWaitingFixture(t)
	query := url.Values{
		"instrument":    {"tem"},
		"length":        {"8h"},
		"from":          {f.Hour(16).Format(time.RFC3339)},
		"starts_before": {f.Hour(24).Format(time.RFC3339)},
	}

	slots := f.ada.Get("/slots?" + query.Encode()).ExpectStatus(http.StatusOK)

	slots.ExpectFields(testenv.Object{"items.#": 1, "items.0.start": f.Hour(16)})
}

func TestSlotSearchSaysWhenNoInstrumentIsInService(t *testing.T) {
	f := newWaitingFixture(t)
	f.Admin.Post("/instruments/tem/out-of-service", testenv.Object{"reason": "Leak"}).ExpectStatus(http.StatusOK)

	f.ada.SignIn().Get("/find?instrument=tem").ExpectText("No instrument that is in service matches")
}

func TestSlotSearchRefusesUnknownDay(t *testing.T) {
	f := newWaitingFixture(t)

	f.ada.SignIn().Get("/find?within=yesterday").ExpectStatus(http.StatusUnprocessableEntity)
}

func TestSlotSearchKeepsEachLengthBesideItsInstrument(t *testing.T) {
	f := newWaitingFixture(t)

	page := f.ada.SignIn().Open("/find?mode=sequence&instrument=&each=&instrument=tem&each=3+h")

	rows := strings.Split(page.Body, `<select name="instrument"`)
	index := slices.IndexFunc(rows, func(row string) bool { return strings.Contains(row, `value="tem" selected`) })
	require.Positive(t, index)
	assert.Contains(t, rows[index], `name="each" value="3 h"`)
}

func TestEmptySlotSearchOmitsRuleOfOnlyOneInstrument(t *testing.T) {
	f := newWaitingFixture(t)
	f.CreateInstrument("autoclave", testenv.Object{"policy": testenv.Object{"max_length": "1h"}})
	f.Clock.Advance(6 * time.Hour)

	page := f.ada.SignIn().Get("/find?length=2+h&within=today&time_of_day=morning")

	page.ExpectText("No such time is free")
	assert.NotContains(t, page.Text, "The longest reservation")
}

func TestEmptySlotSearchNamesInstrumentWhoseRuleItGives(t *testing.T) {
	f := newWaitingFixture(t)

	page := f.ada.SignIn().Get("/find?length=700+h")

	page.ExpectText("At the earliest on bench")
}
