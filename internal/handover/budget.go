package handover

import (
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/postgres"
)

// queuePurse queues the locking of the person's budgets, and the queries for their purse.
func (l *loader) queuePurse(b *postgres.Batch) {
	l.purse = new(billing.Purse)
	billing.LockBudgets(b, l.round.person.ID)
	billing.LoadPurse(b, l.round.person.ID, l.instruments, "", l.purse)
	if l.whole {
		// Only a command on a reservation and its family can cause a fee, and it loads the whole calendar.
		facility.LoadRecentDowntime(b, l.instruments, l.purse.Downtime.Add)
	}
}

// loadBudgets reads what checking a budget needs. It costs a round trip only if one of the person's
// projects stops at its budget.
func (l *loader) loadBudgets(send sender) error {
	if l.purse == nil {
		return nil
	}
	projects := l.purse.ListBudgeted(true)
	if len(projects) == 0 {
		return nil
	}
	var (
		rules       fairuse.Rules
		commitments *billing.Commitments
	)
	err := send(func(b *postgres.Batch) {
		fairuse.Load(b, nil, &rules)
		billing.LoadPersonRecords(b, l.purse.Person, l.instruments, &l.purse.Records)
		commitments = billing.LoadCommitments(b, projects)
	})
	if err != nil {
		return err
	}
	commitments.Apply(l.Clock, rules.BuildPeakLookup(l.Clock))
	return nil
}

func (r *round) newPricer() billing.Pricer {
	return billing.Pricer{Purse: r.purse, Clock: r.Clock, ListPeaks: r.rules.BuildPeakLookup(r.Clock)}
}

// commitBudget counts a proposal against the budgets that stop. If isEnforced is true, it refuses a
// proposal that exceeds one.
func (r *round) commitBudget(proposal billing.Proposal, split billing.Split, isEnforced bool) error {
	if len(r.purse.ListBudgeted(true)) == 0 {
		return nil
	}
	increase := r.newPricer().ComputeIncrease(split, proposal)
	if isEnforced {
		if err := r.purse.RequireBudget(increase); err != nil {
			return err
		}
	}
	r.purse.AddCommitments(increase)
	return nil
}
