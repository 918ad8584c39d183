package integration

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestUnknownCategoryShowsNoInstruments(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("krios", testenv.Object{"category": "Electron"})
	f.Admin.Reserve(9, 11, "krios")
	browser := f.Admin.SignIn()

	page := browser.Open("/calendar?category=typo")
	feed := browser.Open("/calendar/events?category=typo&start=2041-06-10&end=2041-06-20")

	assert.Contains(t, page.Text, "No instruments in this category")
	assert.NotContains(t, page.Body, "krios")
	assert.NotContains(t, feed.Body, "krios")
}
