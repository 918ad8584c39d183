package live

import (
	"bytes"
	"context"
	"encoding/json"
	"time"

	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/id"
)

// Patch is what one audience sees of an instrument under a topic, as of a revision. With no content,
// it tells the page to read that for itself.
type Patch struct {
	Topic      string        `json:"topic"`
	Instrument id.Instrument `json:"instrument"`
	Revision   int64         `json:"revision"`
	Content    any           `json:"content,omitzero"`
}

// Painter renders a patch's content. It returns nil where a viewing is not enough for that.
type Painter func(context.Context, Topic, board.Viewing) (any, error)

// painting makes the patches of one scene.
type painting struct {
	*board.Scene
	why      cause
	paint    Painter
	viewings map[board.Audience]board.Viewing
}

// show gives a topic's watchers their patch, which it makes once for each audience. Staff see what is
// private to others, which no stream carries, so they are in none.
func (p painting) show(ctx context.Context, topic Topic, watchers []*Watcher) (err error) {
	if !topic.covers(p.Slug) || !p.why.repaints(topic.Part) {
		return nil
	}
	unread, patches := topic.outOfReach(p.GetTime(), calendarReach), map[board.Audience][]byte{}
	for _, w := range watchers {
		var audience board.Audience
		if !unread && !w.who.IsStaffOf(p.Slug) {
			audience = p.AudienceOf(w.who.ID)
		}
		patch, made := patches[audience]
		if !made {
			if patch, err = p.patch(ctx, topic, audience); err != nil {
				return err
			}
			patches[audience] = patch
		}
		if patch != nil {
			w.keep(subject{topic, p.Slug}, patch)
		}
	}
	return nil
}

// patch returns nil if there is nothing to tell.
func (p painting) patch(ctx context.Context, topic Topic, audience board.Audience) (_ []byte, err error) {
	patch := Patch{Topic: topic.String(), Instrument: p.Slug, Revision: p.Revision}
	// A page that reads for itself also keeps its own time, once it knows that it has to.
	mustKnow := p.why == changed
	if audience != (board.Audience{}) {
		seen, made := p.viewings[audience]
		if !made {
			seen = p.SeenBy(audience)
			p.viewings[audience] = seen
		}
		mustKnow = mustKnow || seen.Turned(time.Minute+ageEvery)
		if topic.Part == Row && p.why == aMinuteOn && !mustKnow {
			return nil, nil
		}
		if patch.Content, err = p.paint(ctx, topic, seen); err != nil {
			return nil, err
		}
	}
	if patch.Content == nil && !mustKnow {
		return nil, nil
	}
	return patch.encode()
}

// encode leaves HTML unescaped, which makes it a third shorter.
func (p Patch) encode() ([]byte, error) {
	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(p)
	return bytes.TrimSpace(text.Bytes()), err
}
