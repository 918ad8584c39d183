package billing

import (
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Amounts is an amount for each project.
type Amounts map[id.Project]Money

// Commitments is the uncharged use of some projects. It is priced whenever a budget is read, so a
// renewal or a new rate counts at once.
type Commitments struct {
	projects []*Project
	rates    Rates
	records  Records
}

// Apply sets Charged and Committed on the projects that were loaded.
func (c *Commitments) Apply(clock timeline.Clock, listPeaks PeakLookup) {
	// Each share is priced by its own project's group, so the lines of other payers can be ignored.
	purse := &Purse{Rates: c.rates}
	for _, project := range c.projects {
		purse.Projects = append(purse.Projects, Membership{Project: *project})
	}
	committed := Pricer{Purse: purse, Clock: clock, ListPeaks: listPeaks}.sumCommitted(c.records)
	for _, project := range c.projects {
		project.Charged = c.records.Charged[project.ID]
		project.Committed = committed[project.ID]
	}
}

func (p Pricer) sumCommitted(records Records) Amounts {
	totals := Amounts{}
	for _, item := range records.listCommittedItems(p.Clock.Now) {
		for _, line := range p.Price(item) {
			totals[line.Project] = totals[line.Project].Plus(line.Amount)
		}
	}
	return totals
}

// ComputeIncrease returns by how much accepting proposals would change each project's commitments.
func (p Pricer) ComputeIncrease(split Split, proposals ...Proposal) Amounts {
	increase := Amounts{}
	for _, proposal := range proposals {
		for project, amount := range p.sumCommitted(p.applyProposal(proposal, split)) {
			increase[project] = increase[project].Plus(amount)
		}
		for project, amount := range p.sumCommitted(p.selectAffected(proposal)) {
			increase[project] = increase[project].Minus(amount)
		}
	}
	return increase
}

// ListBudgeted returns the projects that have a budget or, if onlyStopping is true, one that stops.
func (p *Purse) ListBudgeted(onlyStopping bool) []*Project {
	var projects []*Project
	for index := range p.Projects {
		if project := &p.Projects[index].Project; project.Budget != nil && (project.BudgetStops || !onlyStopping) {
			projects = append(projects, project)
		}
	}
	return projects
}

// RequireBudget refuses an increase that takes a project past a budget that stops.
func (p *Purse) RequireBudget(increase Amounts) error {
	if project := findExceeded(p.ListBudgeted(true), increase); project != nil {
		return refusal.Field(refusal.Rule, "project", "This would cost “%s” about %s, and %s of its budget is left.",
			project.Name, increase[project.ID], project.Left())
	}
	return nil
}

// AddCommitments counts an increase against the budgets, for the rest of the same request.
func (p *Purse) AddCommitments(increase Amounts) {
	for _, project := range p.ListBudgeted(false) {
		project.Committed = project.Committed.Plus(increase[project.ID])
	}
}

func findExceeded(projects []*Project, increase Amounts) *Project {
	for _, project := range projects {
		if amount := increase[project.ID]; amount.IsPositive() && project.Overruns(amount) {
			return project
		}
	}
	return nil
}
