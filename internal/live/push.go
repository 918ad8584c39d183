package live

import (
	"context"
	"hash/maphash"
	"maps"
	"slices"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/chore"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// cause is why an instrument is pushed. Each includes those before it.
type cause int

const (
	// What a page shows moves with the clock, though nothing changes. An instrument's own page tells
	// the time to the minute. On the board five minutes are a pixel, so a row waits unless it has turned.
	aMinuteOn cause = iota + 1
	fiveMinutesOn
	changed
)

// repaints reports whether a part may have to be pushed for a cause.
func (c cause) repaints(part Part) bool {
	return c == changed && part != Hint || part == Now || part == Row
}

const (
	ageEvery = 10 * time.Second
	// calendarReach is how far from today a calendar can be and still be pushed. It bounds the reading.
	calendarReach = 92 * timeline.Day
)

// ager returns a step that marks some instruments as having aged, each in its turn.
func (h *Hub) ager() func(context.Context) error {
	const stepsAMinute = uint64(time.Minute / ageEvery)
	seed, step := maphash.MakeSeed(), uint64(0)
	return func(context.Context) error {
		h.mu.Lock()
		defer h.mu.Unlock()
		step++
		for slug := range h.revisions {
			if turn := step + maphash.Comparable(seed, slug); turn%(5*stepsAMinute) == 0 {
				h.unpushed[slug] = max(h.unpushed[slug], fiveMinutesOn)
			} else if turn%stepsAMinute == 0 {
				h.unpushed[slug] = max(h.unpushed[slug], aMinuteOn)
			}
		}
		signal(h.changes)
		return nil
	}
}

// push waits for changes, reads the instruments that somebody watches, and gives each watcher their
// patches. What changes meanwhile goes in the next reading, so patches are made in order.
func (h *Hub) push(ctx context.Context, pool *pgxpool.Pool, reader *board.Reader, paint Painter) (err error) {
	select {
	case <-ctx.Done():
		return nil
	case <-h.changes:
	}
	causes, watching := h.takeUnpushed()
	if len(causes) == 0 {
		return nil
	}
	defer func() {
		if err != nil {
			h.putBack(ctx, causes)
		}
	}()
	scenes, err := reader.Scenes(ctx, sightOf(h.Now(), causes, watching))
	if err != nil {
		return err
	}
	for _, scene := range scenes {
		p := painting{scene, causes[scene.Slug], paint, map[board.Audience]board.Viewing{}}
		for topic, watchers := range watching {
			if err := p.show(ctx, topic, watchers); err != nil {
				return err
			}
		}
	}
	for _, watchers := range watching {
		for _, w := range watchers {
			w.flush()
		}
	}
	return h.pollEdition(ctx, pool)
}

// takeUnpushed returns those of the unpushed instruments that somebody watches, and who does.
func (h *Hub) takeUnpushed() (map[id.Instrument]cause, map[Topic][]*Watcher) {
	h.mu.Lock()
	defer h.mu.Unlock()
	causes, watching := map[id.Instrument]cause{}, map[Topic][]*Watcher{}
	for topic, watchers := range h.byTopic {
		for slug, why := range h.unpushed {
			if topic.covers(slug) && why.repaints(topic.Part) {
				if causes[slug] = why; watching[topic] == nil {
					watching[topic] = slices.Collect(maps.Keys(watchers))
				}
			}
		}
	}
	clear(h.unpushed)
	return causes, watching
}

// putBack has instruments tried again, once the database has had a moment.
func (h *Hub) putBack(ctx context.Context, causes map[id.Instrument]cause) {
	chore.Sleep(ctx, time.Second)
	h.mu.Lock()
	defer h.mu.Unlock()
	for slug, why := range causes {
		h.unpushed[slug] = max(h.unpushed[slug], why)
	}
	signal(h.changes)
}

// sightOf returns the one reading that serves all topics.
func sightOf(now time.Time, causes map[id.Instrument]cause, watching map[Topic][]*Watcher) handover.Sight {
	sight := handover.Sight{Instruments: slices.Collect(maps.Keys(causes))}
	for topic := range watching {
		sight.Whole = sight.Whole || topic.Part == Now
		if topic.Part != Events || topic.outOfReach(now, calendarReach+timeline.Day) {
			continue
		}
		sight.Past = true
		// The margin takes in any time zone.
		sight.Span = sight.Span.Cover(topic.days().Widen(timeline.Day))
	}
	return sight
}
