package books

import (
	"context"
	"strings"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// note is something that has happened and may cost money.
type note struct {
	ID             int64
	Kind           Kind
	Use            id.Use
	Instrument     id.Instrument
	InstrumentName string
	Person         id.Who
	// Fee is set unless Kind is Use.
	Fee billing.FeeRecord
}

// facts is what a note is priced by.
type facts struct {
	note
	till Till
	// undecided says that a lease may yet be renewed into more of the time that was given up.
	undecided bool
}

// Bill charges for everything that is due.
func (b *Books) Bill(ctx context.Context) error { return b.bill(ctx, -1) }

// catchUp bills before a reading, so that what has just ended is in it. A backlog is left to the sweeper.
func (b *Books) catchUp(ctx context.Context) error { return b.bill(postgres.WithoutTxHook(ctx), 20) }

func (b *Books) read(ctx context.Context, ask func(*postgres.Batch)) error {
	if err := b.catchUp(ctx); err != nil {
		return err
	}
	return postgres.Read(ctx, b.Pool, ask)
}

func (b *Books) bill(ctx context.Context, most int) error {
	due, err := anyDue(ctx, b.Pool)
	for ; due && err == nil && most != 0; most-- {
		var f facts
		err = b.sit(ctx, account.Person{}, func(batch *postgres.Batch) { takeNote(batch, &f.note) }, func(ctx context.Context, s *sitting) error {
			if due = f.ID != 0; !due {
				return nil
			}
			f.load(s.Batch)
			if err := s.Flush(ctx); err != nil {
				return err
			}
			s.charge(&f)
			return nil
		})
	}
	return err
}

func (s *sitting) charge(f *facts) {
	if f.Kind == Use {
		s.chargeLease(f)
	} else {
		s.chargeFee(f)
	}
}

func (s *sitting) chargeLease(f *facts) {
	lease := f.till.Records.FindLease(f.Use)
	item := f.till.Records.BuildLeaseItem(*lease, lease.GetUsedUntil())
	for _, line := range f.till.NewPricer(s.Clock).Price(item) {
		s.postLine(f, line, f.InstrumentName, explainLeaseLine(s.Clock, *lease, item, line))
	}
}

func (s *sitting) chargeFee(f *facts) {
	pricer := f.till.NewPricer(s.Clock)
	lines := pricer.Price(f.Fee.BuildItem())
	// A fee is known only once the time is over, and whoever could use it has.
	if len(lines) > 0 && (!s.Clock.Reached(f.Fee.End) || f.undecided) {
		pricer.FreezeFee(&f.Fee, lines)
		putBack(s.Batch, f.note, timeline.Latest(f.Fee.End, s.Clock.Now.Add(time.Second)))
		return
	}
	title := f.InstrumentName + ", late cancellation"
	if f.Kind == NoShow {
		title = f.InstrumentName + ", no-show"
	}
	var charges []Charge
	for _, line := range lines {
		charges = append(charges, s.postLine(f, line, title, explainFeeLine(s.Clock, f.Fee.Forfeit, line)))
	}
	if total := billing.Total(lines); total.IsPositive() {
		details := audit.Details{Note: s.formatAmount(total), Start: f.Fee.Start, End: f.Fee.End}
		s.log(charges[0].entry(audit.FeeCharged, details))
	}
}

func (s *sitting) postLine(f *facts, line billing.Line, title, explanation string) Charge {
	charge := s.post(Charge{
		Kind: f.Kind, Use: f.Use, Instrument: f.Instrument, Person: f.Person, Project: line.Project, Span: line.Span,
		Amount: line.Amount, Title: title, Explanation: explanation,
	})
	if membership := f.till.Project(line.Project); membership != nil {
		s.watchBudget(membership.Project, line.Amount)
		membership.Charged = membership.Charged.Plus(line.Amount)
	}
	return charge
}

func (s *sitting) formatAmount(amount billing.Money) string {
	return strings.TrimSpace(amount.String() + " " + s.Currency)
}

// watchBudget tells a project's owner of the charge that takes it past its budget.
func (s *sitting) watchBudget(p billing.Project, more billing.Money) {
	if p.Budget != nil && !p.Charged.Exceeds(*p.Budget) && p.Charged.Plus(more).Exceeds(*p.Budget) {
		s.log(audit.Entry{Type: audit.BudgetPassed, Person: p.Owner, Details: audit.Details{Project: p.ID, Name: p.Name, Note: p.Budget.String()}})
	}
}

// dated writes a span for a line that is dated by its start.
func dated(clock timeline.Clock, span timeline.Span) string {
	if clock.Date(span.Start) == clock.Date(span.End) {
		return clock.Time(span.Start) + "–" + clock.Time(span.End)
	}
	return clock.Time(span.Start) + " to " + clock.Wall(span.End).Format("2 Jan ") + clock.Time(span.End)
}
