package server_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/live"
	"example.com/leasebook/internal/server"
	"example.com/leasebook/internal/web"
	"example.com/leasebook/test/testenv"
)

func revisionOf(f *testenv.Facility) string {
	return fmt.Sprint(f.CountRows("instrument, generate_series(1, revision) where slug = 'tem'"))
}

// patchOf returns the content of a stream's next patch of "tem" as it now stands, which is
// empty if the page is to read itself.
func patchOf(t *testing.T, f *testenv.Facility, stream *testenv.Stream) string {
	t.Helper()
	for {
		var patch struct {
			Revision json.Number
			Content  json.RawMessage
		}
		testenv.RequireNoError(t, json.Unmarshal([]byte(strings.TrimPrefix(stream.WaitForText(`"instrument":"tem"`), "data: ")), &patch))
		if patch.Revision.String() == revisionOf(f) {
			var html string
			if json.Unmarshal(patch.Content, &html) == nil {
				return html
			}
			return string(patch.Content)
		}
	}
}

var (
	// unsteady is what differs between any two renderings.
	unsteady = regexp.MustCompile(`name="_key" value="\w+"|>\d+:\d\d(:\d\d)?</span>`)
	// partStart finds the elements that a push can have after its first.
	partStart = regexp.MustCompile(`<(li id="row-|section id="now"|div id="waiting")`)
)

// shows reports whether a page has each part of a push, to the byte.
func shows(page, push string) bool {
	page = unsteady.ReplaceAllString(page, "")
	for part := range strings.SplitSeq(partStart.ReplaceAllString(unsteady.ReplaceAllString(push, ""), "\x00$0"), "\x00") {
		if !strings.Contains(page, part) {
			return false
		}
	}
	return true
}

func TestAPatchIsWhatAFreshPageShows(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.Admin.Patch("/facility", object{"hide_names": true}).ExpectStatus(ok)
	f.CreateInstrument("tem", object{"policy": object{"training_required": true}})
	f.Admin.Post("/rules", object{"kind": "hours", "levels": []string{"supervised"}, "periods": []object{{"days": []string{"mon"}, "from": "20:00", "to": "21:00"}}}).ExpectStatus(created)
	qualified := func(name, level string) *testenv.Person {
		p := f.CreateResearcher(name)
		f.Admin.Put("/instruments/tem/qualifications/"+p.ID, object{"level": level}).ExpectStatus(ok)
		return p
	}
	holder, waiter, booker, past := qualified("Holder", "expert"), qualified("Waiter", "expert"), qualified("Booker", "expert"), qualified("Past", "expert")
	asker, expired := f.CreateResearcher("Asker"), qualified("Expired", "expert")
	asker.Post("/instruments/tem/training-requests", object{"note": canary}).ExpectStatus(noContent)
	f.Exec("update qualification set expires_at = now() where person_id = $1", expired.ID)
	past.Release(past.StartLease("tem", canary)).ExpectStatus(ok)
	booker.Post("/reservations", f.Span(9, 11).With(object{"instruments": []string{"tem"}, "note": canary})).ExpectStatus(created)
	booker.Post("/instruments/tem/problems", object{"text": "Drift <b>"}).ExpectStatus(created)

	from, to := f.Hour(-48).Format(time.DateOnly), f.Hour(72).Format(time.DateOnly)
	pages := map[string]string{"row": "/", "now/tem": "/instruments/tem", "events/tem/" + from + "/" + to: "/calendar/events?instrument=tem&start=" + from + "&end=" + to}
	type watch struct {
		who, topic, path string
		browser          *testenv.Browser
		stream           *testenv.Stream
	}
	wall := screen(f)
	watches := []watch{{"Wall", "tile", "/kiosk", wall, wall.OpenStreamAt("/kiosk/events")}}
	for who, p := range map[string]*testenv.Person{
		"Untrained": f.CreateResearcher("Untrained"), "Supervised": qualified("Supervised", "supervised"), "Expert": qualified("Expert", "expert"),
		"Asker": asker, "Expired": expired, "Booker": booker, "Past": past, "Holder": holder, "Waiter": waiter, "Staff": f.Admin,
	} {
		browser := p.SignIn()
		for topic, path := range pages {
			watches = append(watches, watch{who, topic, path, browser, browser.OpenStreamAt("/events?show=" + topic)})
		}
	}

	// The clock can move what is shown between a push and a reading, so those that differ get another.
	compare := func(reading ...string) {
		t.Helper()
		differing := watches
		for tries := 8; len(differing) > 0; tries-- {
			before := revisionOf(f)
			f.Exec("update instrument set due_at = now()")
			testenv.WaitUntil(t, "the instrument is settled", func() bool { return revisionOf(f) != before })
			var still []watch
			for _, w := range differing {
				push, fresh := patchOf(t, f, w.stream), w.browser.Get(w.path).Body
				reads := w.who == "Staff" || !strings.HasPrefix(w.topic, "events") && slices.Contains(reading, w.who)
				if reads != (push == "") || !shows(fresh, push) && tries == 0 {
					t.Fatalf("%s is pushed this of %s:\n%s\nand reads:\n%s", w.who, w.topic, push, fresh)
				} else if !shows(fresh, push) {
					still = append(still, w)
				}
			}
			differing = still
		}
	}
	compare()
	holder.StartLease("tem", canary)
	waiter.Post("/instruments/tem/queue", nil).ExpectStatus(created)
	past.Post("/instruments/tem/waitlist", f.Span(9, 11)).ExpectStatus(created)
	compare("Holder", "Waiter")
}

// One reading serves all topics, so it has more of the calendar than some of their pages read.
func TestAPatchDoesNotDependOnWhatOthersWatch(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	ada, opens := f.CreateResearcher("Ada"), f.Hour(72).UTC()
	ada.Post("/reservations", f.Span(72, 73).With(object{"instruments": []string{"tem"}})).ExpectStatus(created)
	ada.Release(ada.StartLease("tem", "")).ExpectStatus(ok)
	f.Admin.Post("/rules", object{"kind": "hours", "periods": []object{
		{"days": []string{strings.ToLower(opens.Format("Mon"))}, "from": opens.Format("15:04"), "to": opens.Add(3 * time.Hour).Format("15:04")},
	}}).ExpectStatus(created)

	browser := f.CreateResearcher("Ben").SignIn()
	browser.OpenStreamAt("/events?show=now/tem&show=events/tem/" + f.Hour(-48).Format(time.DateOnly) + "/" + f.Hour(120).Format(time.DateOnly))
	stream := browser.OpenStreamAt("/events?show=row")
	ada.Post("/instruments/tem/problems", object{"text": "Drift"}).ExpectStatus(created)
	state := regexp.MustCompile(`Closed.*?</p>`)
	if push, fresh := state.FindString(patchOf(t, f, stream)), state.FindString(browser.Get("/").Body); push == "" || push != fresh {
		t.Errorf("the push has %q, and the page %q", push, fresh)
	}
}

func TestAStartFormWithPricesIsNotPushed(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Admin.Post("/instruments/tem/rates", object{"hourly": "20"}).ExpectStatus(created)
	stream := f.CreateResearcher("Ada").SignIn().OpenStreamAt("/events?show=now/tem")
	lease := f.Admin.StartLease("tem", "")
	if push := patchOf(t, f, stream); !strings.Contains(push, "Join queue") {
		t.Errorf("while it is in use, the push is %q", push)
	}
	f.Admin.Release(lease).ExpectStatus(ok)
	if push := patchOf(t, f, stream); push != "" {
		t.Errorf("once it is free, the push is %q", push)
	}
}

func TestARowHasTurnedOnceItsLeaseIsInGrace(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	f.Admin.StartLease("tem", "")
	reader := board.NewReader(f.Pool, handover.NewDesk(f.Pool, func(handover.Commit) {}))
	turned := func() bool {
		scenes, err := reader.Scenes(t.Context(), handover.Sight{Instruments: []id.Instrument{"tem"}})
		testenv.RequireNoError(t, err)
		return scenes[0].SeenBy(scenes[0].AudienceOf("anyone")).Turned(time.Hour)
	}
	before := turned()
	f.Exec("update lease set warned = true, warn_at = started_at, expires_at = now()")
	if after := turned(); before || !after {
		t.Errorf("it has turned: %t before its lease expires, and %t after", before, after)
	}
}

func TestAChangeOfSettingsHasEveryPageReadAgain(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	stream := f.CreateResearcher("Ada").SignIn().OpenStreamAt("/events?show=row")
	for _, path := range []string{"/instruments/tem", "/facility"} {
		f.Admin.Patch(path, object{"name": "Renamed"}).ExpectStatus(ok)
		stream.WaitForText(fmt.Sprintf(`"edition":%d`, 2+f.CountRows("instrument, generate_series(1, edition)")))
	}
}

func TestAStreamRefusesAnUnknownTopic(t *testing.T) {
	t.Parallel()
	browser := testenv.New(t).Admin.SignIn()
	for _, topic := range []string{"", "floor", "row/tem/more", "events/tem", "events//2030-01-02/2030-01-01", "hint" + strings.Repeat("&show=hint", live.MaxTopics)} {
		browser.Get("/events?show=" + topic).ExpectStatus(http.StatusUnprocessableEntity)
	}
}

// batchCounter counts the statements that are sent in batches, as all reading of instruments is.
type batchCounter struct{ statements atomic.Int64 }

func (c *batchCounter) TraceBatchStart(ctx context.Context, _ *pgx.Conn, data pgx.TraceBatchStartData) context.Context {
	c.statements.Add(int64(data.Batch.Len()))
	return ctx
}

func (*batchCounter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	return ctx
}
func (*batchCounter) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData)     {}
func (*batchCounter) TraceBatchQuery(context.Context, *pgx.Conn, pgx.TraceBatchQueryData) {}
func (*batchCounter) TraceBatchEnd(context.Context, *pgx.Conn, pgx.TraceBatchEndData)     {}

func TestMoreWatchersCostNoMoreStatements(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	counter, config := &batchCounter{}, f.Pool.Config()
	config.ConnConfig.Tracer = counter
	pool, err := pgxpool.NewWithConfig(t.Context(), config)
	testenv.RequireNoError(t, err)
	t.Cleanup(pool.Close)
	counted := f.StartReplica(func(c *server.Config) { c.Pool = pool })

	var streams []*testenv.Stream
	topics := []string{"row", "now/tem", "events/tem/" + f.Hour(0).Format(time.DateOnly) + "/" + f.Hour(48).Format(time.DateOnly)}
	// Background work can only add to a count, so the least of several stands.
	cost := func(people, tabs int) int64 {
		for range people {
			browser := f.CreateResearcher(fmt.Sprint("Watcher", len(streams))).SignIn().On(counted)
			for i := range tabs * len(topics) {
				streams = append(streams, browser.OpenStreamAt("/events?show="+topics[i%len(topics)]))
			}
		}
		least := int64(1 << 30)
		for range 12 {
			counter.statements.Store(0)
			f.Admin.Post("/instruments/tem/problems", object{"text": id.New[string]()}).ExpectStatus(created)
			revision := revisionOf(f)
			for _, stream := range streams {
				stream.WaitForText(`"revision":` + revision + `,"content"`)
			}
			least = min(least, counter.statements.Load())
		}
		return least
	}
	testenv.WaitUntil(t, "both replicas listen", func() bool { return f.CountRows(listeners) == 2 })
	if few, many := cost(1, 1), cost(4, 5); few == 0 || many > few {
		t.Errorf("a change takes %d statements for 3 watchers, and %d for %d", few, many, len(streams))
	}
}

func TestAStalledReaderHoldsNobodyUpAndMissesNothing(t *testing.T) {
	t.Parallel()
	f := testenv.New(t)
	f.CreateInstrument("tem")
	hub := live.NewHub()
	desk := handover.NewDesk(f.Pool, hub.Committed)
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		hub.Run(t.Context(), f.Pool, f.Pool.Config().ConnConfig, board.NewReader(f.Pool, desk), web.Paint, slog.New(slog.DiscardHandler))
	})
	watch := func() *live.Watcher {
		w, err := hub.Watch(account.Person{ID: "wall"}, "", live.Topic{Part: live.Now})
		testenv.RequireNoError(t, err)
		return w
	}
	stalled, reading := watch(), watch()

	var last string
	for i := range 10 {
		last = fmt.Sprint("Fault ", i)
		f.Admin.Post("/instruments/tem/problems", object{"text": last}).ExpectStatus(created)
		testenv.WaitUntil(t, "the reader has the change", func() bool { return strings.Contains(fmt.Sprintf("%s", reading.Take().Patches), last) })
	}
	testenv.WaitUntil(t, "the stalled reader has it too", func() bool {
		patches := stalled.Take().Patches
		if len(patches) > 1 {
			t.Errorf("%d patches have piled up", len(patches))
		}
		return strings.Contains(fmt.Sprintf("%s", patches), last)
	})
}
