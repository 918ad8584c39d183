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
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Month is a month of the facility's calendar, written like 2027-06. Months sort as text does.
type Month string

const monthLayout = "2006-01"

// MonthOf returns the month that a moment is in.
func MonthOf(clock timeline.Clock, t time.Time) Month {
	return Month(clock.Wall(t).Format(monthLayout))
}

// ParseMonth reads a month as people type it.
func ParseMonth(typed string) (Month, error) {
	for _, layout := range []string{"2006-1", "2006/1", "1/2006", "1.2006", "January 2006", "Jan 2006"} {
		if t, err := time.Parse(layout, strings.TrimSpace(typed)); err == nil && t.Year() >= 1970 && t.Year() < 9999 {
			return Month(t.Format(monthLayout)), nil
		}
	}
	return "", refusal.Field(refusal.Invalid, "month", "“%s” is not a month like 2027-06.", typed)
}

func (m Month) first() time.Time {
	t, _ := time.Parse(monthLayout, string(m))
	return t
}

// Plus returns a later month, or an earlier one.
func (m Month) Plus(months int) Month {
	return Month(m.first().AddDate(0, months, 0).Format(monthLayout))
}

// Name writes the month in words.
func (m Month) Name() string { return m.first().Format("January 2006") }

// Account is what one payer owes for a month: a project or, if that is empty, a person.
type Account struct {
	Project  id.Project
	Person   id.Person
	Name     string
	FundCode string
	Lines    int
	Total    billing.Money
}

// Summary is a month's accounts, projects first.
type Summary struct {
	Month  Month
	Closed bool
	// Overdue says that an earlier month has charges, and is still open.
	Overdue  bool
	Accounts []Account
	Total    billing.Money
}

// Summary returns a month's accounts: all for staff, and for others their own and their projects'.
func (b *Books) Summary(ctx context.Context, by account.Person, month Month) (Summary, error) {
	s, openFrom, latest := Summary{Month: month}, Month(""), Month("")
	err := b.read(ctx, func(batch *postgres.Batch) {
		loadOpenFrom(batch, &openFrom, "")
		loadChargedBefore(batch, month, &latest)
		loadAccounts(batch, month, limitedTo(by), func(a Account) { s.Accounts, s.Total = append(s.Accounts, a), s.Total.Plus(a.Total) })
	})
	s.Closed, s.Overdue = month < openFrom, latest != "" && latest >= openFrom
	return s, err
}

// Close freezes a month that has ended, and every month before it. What is charged for them afterwards
// goes into the first open month.
func (b *Books) Close(ctx context.Context, by account.Caller, month Month) error {
	if err := by.MustBeStaff(); err != nil {
		return err
	}
	if err := b.Bill(postgres.WithoutTxHook(ctx)); err != nil {
		return err
	}
	var totals []MonthTotal
	loadTotals := func(batch *postgres.Batch) {
		if by.NeedsImpact() {
			loadOpenTotals(batch, month, &totals)
		}
	}
	return b.sit(ctx, by.Person, loadTotals, func(_ context.Context, s *sitting) error {
		if month >= MonthOf(s.Clock, s.Clock.Now) {
			return refusal.Field(refusal.Rule, "month", "%s has not ended yet.", month.Name())
		}
		if month >= s.openFrom {
			if err := by.RequireConfirmation(s.buildCloseImpact(month, totals)); err != nil {
				return err
			}
			closeMonths(s.Batch, s.openFrom, month.Plus(1))
			s.log(audit.Entry{Type: audit.MonthClosed, Details: audit.Details{Name: month.Name()}})
		}
		return nil
	})
}
