package feed

import (
	"cmp"
	"context"
	"strings"
	"time"

	ical "github.com/arran4/golang-ical"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// A feed has the last month and all that is ahead, up to a number of reservations.
const (
	past      = 31 * timeline.Day
	maxEvents = 5000
)

var errRevoked = refusal.New(refusal.NotFound, "There is no feed at this address. It may have been revoked.")

// Calendar returns a feed as iCalendar, with links to a site. Times are in UTC, a UID lasts as long as
// its reservation, and SEQUENCE rises with each change. What is cancelled is left out, since calendar
// programs disagree on STATUS:CANCELLED.
func (fs *Feeds) Calendar(ctx context.Context, secret account.Secret, site string) (string, error) {
	f, err := feeds.One(ctx, fs.Pool, errRevoked, "where hash = $1 and (select active from person where id = person_id)", secret.Hash())
	if err != nil {
		return "", err
	}
	var (
		place        facility.Facility
		reservations []booking.Reservation
		outages      []outage.Outage
		slugs        []id.Instrument
		instruments  = map[id.Instrument]instrument.Instrument{}
	)
	filter := booking.Filter{Person: f.Person, Overlapping: timeline.Span{Start: time.Now().Add(-past)}, States: booking.Kept, Limit: maxEvents}
	err = postgres.Read(ctx, fs.Pool, func(b *postgres.Batch) {
		if f.Instrument != "" {
			slugs = []id.Instrument{f.Instrument}
			filter.Person, filter.Instruments = "", slugs
			outage.LoadOpen(b, slugs, timeline.Never, timeline.Span{}, postgres.Into(&outages))
		}
		facility.Load(b, &place)
		instrument.Load(b, slugs, func(row instrument.Row) { instruments[row.Slug] = row.Instrument })
		booking.Load(b, filter, postgres.Into(&reservations))
	})
	if err != nil {
		return "", err
	}

	calendar := ical.NewCalendarFor("Leasebook")
	calendar.SetXWRCalName(strings.TrimSuffix(place.Name+": "+instruments[f.Instrument].Name, ": "))
	add := func(uid string, slug id.Instrument, span timeline.Span, summary string) *ical.VEvent {
		event := calendar.AddEvent(uid + "@leasebook")
		event.SetDtStampTime(place.Clock.Now)
		event.SetStartAt(span.Start)
		event.SetEndAt(span.End)
		event.SetSummary(summary)
		if location := instruments[slug].Location; location != "" {
			event.SetLocation(location)
		}
		return event
	}

	eyes := handover.Eyes{Viewer: account.Person{ID: f.Person}, HideNames: true}
	for _, r := range reservations {
		r = eyes.Reservation(r)
		summary, status := cmp.Or(r.Person.Name, "Reserved"), ical.ObjectStatusConfirmed
		if f.Instrument == "" {
			summary = cmp.Or(instruments[r.Instrument].Name, string(r.Instrument))
		}
		if r.State == booking.Pending {
			summary, status = summary+" (awaits approval)", ical.ObjectStatusTentative
		}
		event := add(string(r.ID), r.Instrument, r.Span, summary)
		event.SetSequence(r.Version)
		event.SetStatus(status)
		event.SetURL(site + "/reservations/" + string(r.ID))
		if r.Note != "" {
			event.SetDescription(r.Note)
		}
	}
	for _, o := range outages {
		add(string(o.ID), o.Instrument, o.Span, "Outage: "+o.Reason).SetSequence(0)
	}
	if len(calendar.Components) == 0 {
		// A calendar must have a component (RFC 5545, 3.6), and this one shows nothing.
		utc := calendar.AddTimezone("UTC").AddStandard()
		utc.SetProperty(ical.ComponentPropertyDtStart, "19700101T000000")
		utc.SetProperty(ical.ComponentProperty(ical.PropertyTzoffsetfrom), "+0000")
		utc.SetProperty(ical.ComponentProperty(ical.PropertyTzoffsetto), "+0000")
	}
	return calendar.Serialize(ical.WithNewLineWindows), nil
}
