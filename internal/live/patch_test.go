package live_test

import (
	"log/slog"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/live"
	"example.com/leasebook/internal/usecase"
	"example.com/leasebook/internal/web"
	"example.com/leasebook/test/testenv"
)

// While an instrument is closed its page is pushed to, and keeps no time of its own. Once it opens,
// the page needs a start form with the viewer's own prices, which no patch has.
func TestAPageIsToldToReadItselfWhenTheClockMakesItPersonal(t *testing.T) {
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Admin.Post("/instruments/tem/rates", testenv.Object{"hourly": "20"}).ExpectStatus(http.StatusCreated)
	reader := usecase.New(f.Pool, slog.New(slog.DiscardHandler), "").Board

	// openFor returns the patch of an instrument that has been open for a time and under a minute more.
	openFor := func(length time.Duration) string {
		for {
			minute := time.Now().UTC().Truncate(time.Minute)
			opened := minute.Add(-length)
			rule := f.Admin.Post("/rules", testenv.Object{"kind": "hours", "periods": []testenv.Object{
				{"days": strings.Fields("mon tue wed thu fri sat sun"), "from": opened.Format("15:04"), "to": opened.Add(12 * time.Hour).Format("15:04")},
			}}).ExpectStatus(http.StatusCreated)
			scenes, err := reader.Scenes(t.Context(), handover.Sight{Instruments: []id.Instrument{"tem"}, Whole: true})
			testenv.RequireNoError(t, err)
			f.Admin.Delete("/rules/" + rule.ID()).ExpectStatus(http.StatusNoContent)
			if time.Since(minute) < time.Minute {
				patch, err := live.AMinuteOn(t.Context(), scenes[0], live.Topic{Part: live.Now, Instrument: "tem"}, "anyone", web.Paint)
				testenv.RequireNoError(t, err)
				return string(patch)
			}
		}
	}
	if patch := openFor(0); patch == "" || strings.Contains(patch, "content") {
		t.Errorf("as it opens, the patch is %q", patch)
	}
	if patch := openFor(time.Hour); patch != "" {
		t.Errorf("an hour later, when the page reads for itself, the patch is %q", patch)
	}
}

func TestBoardIsToldToReloadWhenEarlyCheckInOpens(t *testing.T) {
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	ada := f.CreateResearcher("Ada")
	ada.Reserve(10, 12, "tem").ExpectStatus(http.StatusCreated)
	f.Clock.AdvanceTo(f.Hour(10).Add(-15*time.Minute + 30*time.Second))
	reader := usecase.New(f.Pool, slog.New(slog.DiscardHandler), "").Board
	scenes, err := reader.Scenes(t.Context(), handover.Sight{Instruments: []id.Instrument{"tem"}, Whole: true})
	require.NoError(t, err)

	patch, err := live.AMinuteOn(t.Context(), scenes[0], live.Topic{Part: live.Row}, id.Person(ada.ID), web.Paint)

	require.NoError(t, err)
	require.NotEmpty(t, patch)
	require.NotContains(t, string(patch), "content")
}
