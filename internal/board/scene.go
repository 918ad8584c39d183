package board

import (
	"context"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
	"example.com/leasebook/internal/training"
)

// Scene is one reading of an instrument, from which any researcher's view of it can be made without
// the database. Only a Viewing lets anything out of it.
type Scene struct {
	Slug     id.Instrument
	Revision int64

	place   facility.Facility
	state   *handover.State
	cast    map[id.Person]bool
	records map[id.Person]training.Record
}

// Scenes reads the instruments of a sight, and everyone's training on them.
func (r *Reader) Scenes(ctx context.Context, sight handover.Sight) ([]*Scene, error) {
	view, err := r.desk.Look(ctx, account.Operator, sight)
	if err != nil {
		return nil, err
	}
	scenes, bySlug := make([]*Scene, len(view.States)), map[id.Instrument]*Scene{}
	for i, s := range view.States {
		scenes[i] = &Scene{Slug: s.Slug, Revision: s.Revision, place: view.Facility, state: s, cast: s.Cast(), records: map[id.Person]training.Record{}}
		bySlug[s.Slug] = scenes[i]
	}
	return scenes, postgres.Read(ctx, r.pool, func(b *postgres.Batch) {
		training.LoadOn(b, sight.Instruments, func(record training.Record) { bySlug[record.Instrument].records[record.Person.ID] = record })
	})
}

// GetTime returns the time at which the scene was read.
func (s *Scene) GetTime() time.Time { return s.place.Clock.Now }

// Audience is all the researchers who see a scene alike: one person who has a part in it, or the
// bystanders with a level of training.
type Audience struct {
	person id.Person
	level  instrument.Level
}

// bystander stands in for an audience of many. Nothing is theirs, so nothing private is theirs to see.
const bystander id.Person = "bystander"

// AudienceOf returns the audience to which a researcher belongs.
func (s *Scene) AudienceOf(who id.Person) Audience {
	record, known := s.records[who]
	if s.cast[who] || known && !record.Current(s.place.Clock, s.state.Policy) {
		return Audience{person: who}
	}
	return Audience{person: bystander, level: record.Level}
}

// Viewing is a scene as one audience sees it.
type Viewing struct {
	// Arrival's viewer has no more than an identifier, and Detail no quotas.
	Arrival
	Detail Detail
}

// SeenBy returns what an audience sees.
func (s *Scene) SeenBy(a Audience) Viewing {
	record := s.records[a.person]
	if a.person == bystander {
		record = training.Record{Level: a.level, UsedAt: s.place.Clock.Now}
	}
	record.Person.ID, record.Staff = a.person, false
	as := Arrival{Facility: s.place, Viewer: account.Person{ID: a.person}}
	return Viewing{as, Detail{Row: newRow(nil, s.state.SeenBy(as.eyes(), record), a.person), Record: record}}
}

// Turned reports whether the clock alone has lately changed how the instrument stands: a lease has
// entered its grace, opening hours have begun or ended, or the viewer's early check-in has opened.
func (v Viewing) Turned(within time.Duration) bool {
	s := v.Detail.State
	lately := timeline.Span{Start: s.Clock.Now.Add(-within), End: s.Clock.Now}
	reservation := s.FindCheckInReservation(v.Viewer.ID)
	if reservation != nil && lately.Contains(reservation.Start.Add(-lease.EarlyCheckInPeriod)) {
		return true
	}
	closed := s.Closed(v.Viewer.ID, lately)
	return s.Lease() != nil && lately.Contains(s.Lease().ExpiresAt) || len(closed) > 0 && closed[0].Length() < within
}

// Calendar returns the calendar of a span, which must lie within the one that was read.
func (v Viewing) Calendar(span timeline.Span) Calendar {
	return newCalendar(handover.View{Facility: v.Facility, States: []*handover.State{v.Detail.State}}, v.Viewer.ID, span)
}
