package handover

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/question"
	"example.com/leasebook/internal/refusal"
)

// put asks a lease's holder the instrument's questions of a moment, if it has any.
func (s *State) put(l *lease.Lease, moment instrument.Moment, replies question.Replies) {
	if questions := instrument.At(s.Questions, moment); len(questions) > 0 {
		sheet := question.Sheet{Lease: l.ID, Moment: moment, Instrument: s.Slug, Person: l.Holder}
		s.log(sheet.Put(s.Clock, questions, replies))
		s.Sheets = append(s.Sheets, sheet)
	}
}

func (l *loader) addSheet(row question.Sheet) {
	put(l, row.Instrument, row, func(s *State) *[]question.Sheet { return &s.Sheets })
}

// amendAnswers saves the replies of a repeated start or finish, such as a form sent after a kiosk's button.
func (s *State) amendAnswers(leaseID id.Lease, moment instrument.Moment, replies question.Replies) error {
	sheet := first(s.Sheets, func(o *question.Sheet) bool { return o.Lease == leaseID && o.Moment == moment })
	if sheet == nil || replies == nil {
		return nil
	}
	entries, err := sheet.Amend(s.Clock, replies)
	s.log(entries)
	return err
}

// Answer takes the caller's answers to questions that they owe. It needs no token, since it changes
// nothing about who has the instrument.
func (d *Desk) Answer(ctx context.Context, by account.Caller, which id.Lease, moment instrument.Moment, replies question.Replies) error {
	slug, _, err := lease.Place(ctx, d.pool, which)
	if err != nil {
		return err
	}
	sc := on(slug)
	sc.also = func(b *postgres.Batch, l *loader) { question.Load(b, which, l.addSheet) }
	return d.act(ctx, by, sc, func(s *State) error {
		sheet := first(s.Sheets, func(o *question.Sheet) bool { return o.Lease == which && o.Moment == moment && o.Person.ID == by.ID })
		if sheet == nil {
			return refusal.New(refusal.NotFound, "You were put no such questions.")
		}
		answered, err := sheet.Answer(s.Clock, replies)
		s.log(answered)
		return err
	})
}
