package handover

import (
	"context"
	"fmt"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/training"
)

const shortenedQualificationReason = "Your qualification ends before then."

// Qualify lets staff qualify a person at a level, until a time or, if that is zero, with no date. It
// cancels their reservations that start after that time.
func (d *Desk) Qualify(
	ctx context.Context, actor account.Caller, slug id.Instrument, personID id.Person,
	level instrument.Level, until time.Time,
) (training.Record, error) {
	if err := actor.MustRun(slug); err != nil {
		return training.Record{}, err
	}
	command := func(r *round, impact *precondition.Impact) (training.Record, error) {
		s := r.states[0]
		before := s.clone()
		record := s.TrainingOf(personID)
		if err := actor.RequireVersion(record.ComputeVersion()); err != nil {
			return training.Record{}, err
		}
		entries, err := record.Grant(s.Clock, actor.Who(), level, until)
		if err != nil {
			return training.Record{}, err
		}
		s.log(entries)
		s.cancelUnqualified(before, actor.Who(), shortenedQualificationReason)
		impact.Question = fmt.Sprintf("Change %s’s qualification?", record.Person)
		impact.Action = "Change the qualification"
		return *record, nil
	}
	return changeWithImpact(ctx, d, actor, trainee(slug, personID), command)
}

// QualifiedList is the result of QualifyAll.
type QualifiedList struct {
	Qualified []id.Who `json:"qualified"`
	// Deactivated has the people who were left out.
	Deactivated []id.Who `json:"deactivated"`
}

// QualifyAll is Qualify for a list of people, in one transaction. It leaves out deactivated people.
func (d *Desk) QualifyAll(
	ctx context.Context, actor account.Caller, slug id.Instrument, personIDs []id.Person,
	level instrument.Level, until time.Time,
) (QualifiedList, error) {
	if err := actor.MustRun(slug); err != nil {
		return QualifiedList{}, err
	}
	var list QualifiedList
	sc := on(slug)
	sc.also = func(b *postgres.Batch, l *loader) {
		training.LoadCandidates(b, slug, personIDs, func(candidate training.Candidate) {
			if !candidate.IsActive {
				list.Deactivated = append(list.Deactivated, candidate.Person)
				return
			}
			list.Qualified = append(list.Qualified, candidate.Person)
			l.addTraining(candidate.Record)
		})
	}
	return changeWithImpact(ctx, d, actor, sc, func(r *round, impact *precondition.Impact) (QualifiedList, error) {
		if len(list.Qualified) == 0 {
			return list, refusal.Field(refusal.Rule, "people", "A deactivated person cannot be qualified.")
		}
		s := r.states[0]
		before := s.clone()
		for _, person := range list.Qualified {
			record := s.TrainingOf(person.ID)
			isReplaced := record.Current(s.Clock, s.Policy) && (record.Level != level || !record.ExpiresAt.Equal(until))
			oldTerms := record.FormatTerms(s.Clock)
			entries, err := record.Grant(s.Clock, actor.Who(), level, until)
			if err != nil {
				return list, err
			}
			s.log(entries)
			// Unlike the form for one person, the list form does not show the qualification that it replaces.
			if isReplaced {
				const format = "%s’s qualification changes from %s to %s."
				impact.Effects = append(impact.Effects, precondition.Effect{
					Kind:        precondition.OtherEffect,
					Description: fmt.Sprintf(format, person, oldTerms, record.FormatTerms(s.Clock)),
				})
			}
		}
		s.cancelUnqualified(before, actor.Who(), shortenedQualificationReason)
		impact.Question = "Replace existing qualifications?"
		impact.Action = "Qualify them"
		return list, nil
	})
}

// Disqualify lets staff withdraw a qualification. Where the instrument requires one, it cancels the
// person's reservations with no fee and withdraws their offer. Their lease runs on.
func (d *Desk) Disqualify(
	ctx context.Context, actor account.Caller, slug id.Instrument, personID id.Person, reasonText string,
) (ActionResult, error) {
	reasonText, err := validateStaffReason(actor, slug, reasonText)
	if err != nil {
		return ActionResult{}, err
	}
	command := func(r *round, impact *precondition.Impact) (ActionResult, error) {
		s := r.states[0]
		record := s.TrainingOf(personID)
		if record.Level == "" {
			return ActionResult{WasAlreadyDone: true}, nil
		}
		if err := actor.RequireVersion(record.ComputeVersion()); err != nil {
			return ActionResult{}, err
		}
		before := s.clone()
		s.log(record.Revoke(s.Clock, actor.Who(), reasonText))
		s.cancelUnqualified(before, actor.Who(), "Your qualification was withdrawn: "+reasonText)
		impact.Question = fmt.Sprintf("Withdraw %s’s qualification?", record.Person)
		impact.Action = "Withdraw the qualification"
		return ActionResult{}, nil
	}
	return changeWithImpact(ctx, d, actor, trainee(slug, personID), command)
}
