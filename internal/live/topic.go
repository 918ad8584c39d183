package live

import (
	"slices"
	"strings"
	"time"

	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// MaxTopics is how many topics one stream can follow.
const MaxTopics = 32

// Part is what a page shows of an instrument.
type Part string

// The parts.
const (
	// Hint is only the word that the instrument has changed, for a page that then reads itself again.
	Hint Part = "hint"
	// Row is its row on the board, Now the live parts of its own page, and Tile its tile on a wall.
	Row  Part = "row"
	Now  Part = "now"
	Tile Part = "tile"
	// Events is what it has on a calendar.
	Events Part = "events"
)

// Topic is something that a page follows.
type Topic struct {
	Part Part
	// Instrument is empty for all.
	Instrument id.Instrument
	// From and To are the dates of a calendar's first day, and of the day after its last.
	From, To string
}

// ParseTopic reads "part", "part/instrument" or "events/instrument/from/to".
func ParseTopic(text string) (Topic, error) {
	fields := append(strings.Split(text, "/"), "", "", "")
	t := Topic{Part(fields[0]), id.Instrument(fields[1]), fields[2], fields[3]}
	sound := slices.Contains([]Part{Hint, Row, Now, Tile}, t.Part) && t.From+t.To == ""
	if t.Part == Events {
		sound = !t.days().Empty() && t.days().Length() <= board.MaxCalendarSpan
	}
	if !sound || t.String() != text {
		return Topic{}, refusal.Field(refusal.Invalid, "show", "A page can show hint, row, now or tile, with /INSTRUMENT if not of all, or events/INSTRUMENT/FROM/TO for up to 62 days.")
	}
	return t, nil
}

func (t Topic) String() string {
	return strings.TrimRight(strings.Join([]string{string(t.Part), string(t.Instrument), t.From, t.To}, "/"), "/")
}

// of returns the topic of one instrument, and of all, as a page may follow either.
func (p Part) of(slug id.Instrument) [2]Topic {
	return [2]Topic{{Part: p, Instrument: slug}, {Part: p}}
}

func (t Topic) covers(slug id.Instrument) bool { return t.Instrument == "" || t.Instrument == slug }

// days returns a calendar's days as they are in UTC, or nothing if they are not dates.
func (t Topic) days() timeline.Span {
	from, badFrom := timeline.ParseDate(t.From)
	to, badTo := timeline.ParseDate(t.To)
	if badFrom != nil || badTo != nil {
		return timeline.Span{}
	}
	return timeline.Span{Start: from, End: to}
}

// outOfReach reports whether a topic is a calendar with days that are more than reach from now.
func (t Topic) outOfReach(now time.Time, reach time.Duration) bool {
	return t.Part == Events && (now.Sub(t.days().Start) > reach || t.days().End.Sub(now) > reach)
}
