package billing

import (
	"cmp"
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Group is a class of customer with rates of its own.
type Group string

// The price groups. Everyone marks a rate for the groups that have none of their own.
const (
	Everyone Group = ""
	Internal Group = "internal"
	Academic Group = "academic"
	Industry Group = "industry"
)

// Groups lists the price groups.
var Groups = []Group{Internal, Academic, Industry}

// Check notes a group that is none of Groups.
func (g Group) Check(no *refusal.Violations) {
	if !slices.Contains(Groups, g) {
		no.Add("price_group", "The price group must be internal, academic or industry.")
	}
}

// Project is a grant or an account that pays for its members' use.
type Project struct {
	ID       id.Project
	Name     string
	FundCode string
	Owner    id.Who
	Group    Group
	// From and Through are its first and last day in the facility, as midnights in UTC. Either may be zero.
	From, Through time.Time
	// Budget is nil for no limit. Past it the project warns or, if BudgetStops, takes nothing new.
	Budget      *Money
	BudgetStops bool

	// Charged is read only for a project with a budget. Committed is the price of what is booked,
	// running or awaiting a fee, and is set by Commitments.Apply.
	Charged, Committed Money
}

// ErrUnknownProject refuses an identifier that names no project.
var ErrUnknownProject = refusal.New(refusal.NotFound, "There is no such project.")

// Check returns the project tidied, or says what is wrong with it.
func (p Project) Check() (Project, error) {
	var no refusal.Violations
	p.Name, p.FundCode = no.Required("name", no.Line("name", p.Name), "the project a name"), no.Line("fund_code", p.FundCode)
	p.Group = cmp.Or(p.Group, Internal)
	p.Group.Check(&no)
	if !p.Through.IsZero() && p.Through.Before(p.From) {
		no.Add("valid_through", "The last day is before the first.")
	}
	if p.Budget != nil && (p.Budget.IsNegative() || !p.Budget.InCents()) {
		no.Add("budget", "A budget is zero or more, with at most two decimals.")
	}
	if p.BudgetStops && p.Budget == nil {
		no.Add("budget", "Give the budget at which the project stops.")
	}
	return p, no.Err(refusal.Invalid)
}

// Covers refuses use that begins outside the project's dates.
func (p Project) Covers(clock timeline.Clock, start time.Time) error {
	switch day := clock.Wall(start).Truncate(timeline.Day); {
	case day.Before(p.From):
		return refusal.Field(refusal.Rule, "project", "“%s” does not pay for use before %s.", p.Name, p.From.Format(dateLayout))
	case !p.Through.IsZero() && day.After(p.Through):
		return refusal.Field(refusal.Rule, "project", "“%s” does not pay for use after %s.", p.Name, p.Through.Format(dateLayout))
	}
	return nil
}

// Over reports whether the project's last day has passed.
func (p Project) Over(clock timeline.Clock) bool {
	return !p.Through.IsZero() && !clock.Wall(clock.Now).Before(p.Through.Add(timeline.Day))
}

const dateLayout = "2 Jan 2006"

// Left returns what is neither charged nor committed of a budget that the project has.
func (p Project) Left() Money { return p.Budget.Minus(p.Charged).Minus(p.Committed) }

// Overruns reports whether more cost would take the project past its budget.
func (p Project) Overruns(more Money) bool { return p.Budget != nil && more.Exceeds(p.Left()) }
