package books

import (
	"context"
	"fmt"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// Move is a person's lines of an open month that no project pays, and the project that is to pay them.
type Move struct {
	Month   Month
	Person  id.Person
	Project id.Project
	Reason  string
}

// Move gives all of the lines to the project, or none, and returns how many there were. Their amounts
// and queries stay, as do corrections of closed months. The person is told once.
func (b *Books) Move(ctx context.Context, by account.Caller, m Move) (moved int, err error) {
	if err := by.MustBeStaff(); err != nil {
		return 0, err
	}
	var no refusal.Violations
	no.Required("project", string(m.Project), "a project")
	m.Reason = no.Reason(m.Reason)
	if err := no.Err(refusal.Invalid); err != nil {
		return 0, err
	}
	if err := b.catchUp(ctx); err != nil {
		return 0, err
	}
	var (
		to    billing.Project
		who   id.Who
		lines []Charge
	)
	err = b.sit(ctx, by.Person, func(batch *postgres.Batch) {
		billing.LoadProject(batch, m.Project, &to)
		loadPerson(batch, m.Person, &who)
		loadUnfunded(batch, m.Month, m.Person, &lines)
	}, func(_ context.Context, s *sitting) error {
		switch {
		case to.ID == "":
			return billing.ErrUnknownProject
		case who.ID == "":
			return account.ErrUnknown
		case m.Month < s.openFrom:
			return refusal.New(refusal.Rule, "%s is closed. Correct its lines one by one.", m.Month.Name())
		case len(lines) == 0:
			return nil
		}
		said := fmt.Sprintf("\nOn %s, staff moved it to “%s”: %s", s.Clock.Wall(s.Clock.Now).Format(time.DateOnly), to.Name, m.Reason)
		var total billing.Money
		for _, line := range lines {
			if err := to.Covers(s.Clock, line.Start); err != nil {
				return err
			}
			line.Project, line.Explanation = to.ID, line.Explanation+said
			update(s.Batch, line)
			total = total.Plus(line.Amount)
		}
		s.watchBudget(to, total)
		s.log(audit.Entry{Type: audit.ChargesMoved, Person: who, Details: audit.Details{Charge: lines[0].ID, Name: to.Name, Note: m.Month.Name(), Reason: m.Reason}})
		return by.RequireConfirmation(s.buildMoveImpact(who, to, lines))
	})
	return len(lines), err
}
