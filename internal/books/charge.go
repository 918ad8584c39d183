package books

import (
	"cmp"
	"context"
	"fmt"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Kind is what a charge is for.
type Kind string

// The kinds.
const (
	Use              Kind = "use"
	NoShow           Kind = "no_show"
	LateCancellation Kind = "late_cancellation"
	Item             Kind = "item"
	Correction       Kind = "correction"
)

// Charge is one line of a statement.
type Charge struct {
	ID   id.Charge `json:"id"`
	Kind Kind      `json:"kind"`
	Use  id.Use    `json:"use"`
	// Corrects is the line in a closed month that a correction is to.
	Corrects   id.Charge     `json:"corrects"`
	Instrument id.Instrument `json:"instrument"`
	Person     id.Who        `json:"person"`
	// Project is empty if the person pays.
	Project id.Project `json:"project"`
	// Span is the time that it is for. Its start dates it.
	timeline.Span
	Month       Month         `json:"month"`
	Amount      billing.Money `json:"amount"`
	Title       string        `json:"title"`
	Explanation string        `json:"explanation"`
	// Query is a question that staff have not answered yet.
	Query string `json:"query"`

	// These are set on charges that are read.
	ProjectName string `json:"project_name"`
	FundCode    string `json:"fund_code"`
	// Net is the amount with its corrections.
	Net    billing.Money `json:"net"`
	Closed bool          `json:"closed"`
	// MovedTo is the line that replaces this line of a closed month, and MovedToPayer who pays that.
	MovedTo      id.Charge `json:"moved_to,omitempty"`
	MovedToPayer string    `json:"-"`
	// Comments is set only on the first charge that Books.Charge returns.
	Comments []Comment `json:"-"`
	owner    id.Person
}

// ErrUnknown refuses an identifier that names no charge that the caller may see.
var ErrUnknown = refusal.New(refusal.NotFound, "There is no such charge.")

func (c Charge) visibleTo(by account.Person) bool {
	return c.ID != "" && (by.IsStaff() || by.ID == c.Person.ID || by.ID == c.owner)
}

// limitedTo returns the person to whose charges and projects a reading is limited, if any.
func limitedTo(by account.Person) id.Person {
	if by.IsStaff() {
		return ""
	}
	return by.ID
}

// Filter picks charges. Its zero fields pick all.
type Filter struct {
	Instrument id.Instrument
	Person     id.Person
	Project    id.Project
	Month      Month
	Use        id.Use
	// Personal picks those that no project pays, and Queried those with an open query.
	Personal, Queried bool
	// Cursor is the last charge of the page before.
	Cursor      id.Charge
	NewestFirst bool
	// Limit is zero for no limit.
	Limit int
}

// Charges returns those of the charges that the filter picks which the caller may see: their own,
// their projects' if they own any, and all if they are staff.
func (b *Books) Charges(ctx context.Context, by account.Person, f Filter) ([]Charge, error) {
	if err := b.catchUp(ctx); err != nil {
		return nil, err
	}
	return list(ctx, b.Pool, f, limitedTo(by))
}

// Charge returns a charge, and after it its corrections.
func (b *Books) Charge(ctx context.Context, by account.Person, which id.Charge) ([]Charge, error) {
	var (
		family   []Charge
		comments []Comment
	)
	err := postgres.Read(ctx, b.Pool, func(batch *postgres.Batch) {
		charges.Queue(batch, postgres.Into(&family), "where $1 in (c.id, c.corrects) order by c.id <> $1, c.id", which)
		loadComments(batch, which, &comments)
	})
	if err != nil {
		return nil, err
	}
	if len(family) == 0 || !family[0].visibleTo(by) {
		return nil, ErrUnknown
	}
	family[0].Comments = comments
	return family, nil
}

// post adds a line to the month of its start or, if that is closed, to the first open one.
func (s *sitting) post(c Charge) Charge {
	c.ID, c.Month = id.New[id.Charge](), max(MonthOf(s.Clock, c.Start), s.openFrom)
	insert(s.Batch, c)
	return c
}

func (c Charge) entry(as audit.Type, details audit.Details) audit.Entry {
	details.Charge, details.Name = c.ID, c.Title
	return audit.Entry{Type: as, Person: c.Person, Details: details}
}

// onCharge runs work on a charge that the caller may see.
func (b *Books) onCharge(ctx context.Context, by account.Person, which id.Charge, work func(context.Context, *sitting, Charge) error) error {
	var c Charge
	return b.sit(ctx, by, func(batch *postgres.Batch) {
		charges.Queue(batch, postgres.Set(&c), "where c.id = $1", which)
	}, func(ctx context.Context, s *sitting) error {
		if !c.visibleTo(by) {
			return ErrUnknown
		}
		return work(ctx, s, c)
	})
}

// Query puts a question about a charge to staff.
func (b *Books) Query(ctx context.Context, by account.Person, which id.Charge, question string) error {
	var no refusal.Violations
	if question = no.Required("question", no.Note("question", question), "your question"); len(no) > 0 {
		return no.Err(refusal.Invalid)
	}
	return b.onCharge(ctx, by, which, func(_ context.Context, s *sitting, c Charge) error {
		switch c.Query {
		case question:
		case "":
			setQuery(s.Batch, c.ID, question, by.ID)
			s.addComment(c.ID, Question, question)
			s.log(c.entry(audit.ChargeQueried, audit.Details{Note: question}))
		default:
			return refusal.New(refusal.Rule, "This charge has been queried already, and staff have yet to answer.")
		}
		return nil
	})
}

// Amendment is what staff decide about a charge. Its nil fields change nothing, so a reason alone
// answers a query. An amount of zero waives the charge, and an empty project has the person pay.
type Amendment struct {
	Amount  *billing.Money
	Project *id.Project
	Reason  string
}

// Amend changes a charge in an open month. One in a closed month stays, and gets new lines.
func (b *Books) Amend(ctx context.Context, by account.Caller, which id.Charge, a Amendment) error {
	if err := by.MustBeStaff(); err != nil {
		return err
	}
	var no refusal.Violations
	a.Reason = no.Reason(a.Reason)
	if a.Amount != nil && !a.Amount.InCents() {
		no.Add("amount", "An amount has at most two decimals.")
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return err
	}
	return b.onCharge(ctx, by.Person, which, func(ctx context.Context, s *sitting, old Charge) error {
		if err := by.RequireVersion(old.ComputeVersion()); err != nil {
			return err
		}
		next := old
		next.Amount, next.Project = *cmp.Or(a.Amount, &old.Net), *cmp.Or(a.Project, &old.Project)
		var (
			payer billing.Project
			asker id.Who
		)
		billing.LoadProject(s.Batch, next.Project, &payer)
		loadAsker(s.Batch, which, &asker)
		if err := s.Flush(ctx); err != nil {
			return err
		}
		more := next.Amount.Minus(old.Net)
		if next.Project != old.Project {
			if next.ProjectName, more = payer.Name, next.Amount; payer.ID != next.Project {
				return billing.ErrUnknownProject
			}
			if err := payer.Covers(s.Clock, old.Start); err != nil {
				return err
			}
		}
		s.watchBudget(payer, more)
		return s.amend(old, next, a.Reason, asker)
	})
}

func (s *sitting) amend(old, next Charge, reason string, asker id.Who) error {
	var changes audit.Changes
	changes.Compare("the amount", old.Net.String(), next.Amount.String())
	// A line outlasts an erasure, so its text names nobody. The log says who did it.
	const self = "the user"
	changes.Compare("the payer", cmp.Or(old.ProjectName, self), cmp.Or(next.ProjectName, self))
	switch {
	case len(changes) == 0 && old.Query == "":
		return refusal.Field(refusal.Invalid, "amount", "The charge is like that already.")
	case len(changes) > 0 && old.Kind == Correction:
		return refusal.New(refusal.Rule, "This line corrects another. Change that one.")
	case len(changes) > 0 && old.MovedTo != "":
		return refusal.New(refusal.Rule, "This line has been moved to %s. Change the line there.", old.MovedToPayer)
	}
	said := fmt.Sprintf("On %s, staff changed %s: %s", s.Clock.Wall(s.Clock.Now).Format(time.DateOnly), changes, reason)
	next.Explanation += "\n" + said

	correction := old
	correction.Kind, correction.Corrects, correction.Title, correction.Explanation = Correction, old.ID, "Correction: "+old.Title, said
	switch {
	case len(changes) == 0:
	case !old.Closed:
		update(s.Batch, next)
	case next.Project == old.Project:
		correction.Amount = next.Amount.Minus(old.Net)
		s.post(correction)
	default:
		correction.Amount = billing.Money{}.Minus(old.Net)
		s.post(correction)
		setMovedTo(s.Batch, old.ID, s.post(next).ID)
	}

	setQuery(s.Batch, old.ID, "", "")
	if len(changes) > 0 {
		s.log(old.entry(audit.ChargeCorrected, audit.Details{Changes: changes, Reason: reason}))
	}
	if old.Query == "" {
		return nil
	}
	s.addComment(old.ID, Answer, reason)
	// The asker and the person charged each get one notice. That of a correction has the answer in it.
	if len(changes) == 0 || asker.ID != old.Person.ID {
		answer := old.entry(audit.ChargeAnswered, audit.Details{Reason: reason})
		answer.Person = asker
		s.log(answer)
	}
	if len(changes) == 0 && asker.ID != old.Person.ID {
		s.log(old.entry(audit.ChargeAnswerShared, audit.Details{Reason: reason}))
	}
	return nil
}

// Payer names who pays.
func (c Charge) Payer() string {
	if c.Project == "" {
		return c.Person.Name
	}
	return c.ProjectName
}
