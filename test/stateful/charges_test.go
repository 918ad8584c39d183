package stateful

import (
	"slices"

	"github.com/shopspring/decimal"
	"github.com/stretchr/testify/require"
)

// chargeModel is what people chose and were told about money. Its keys are lease and reservation IDs.
type chargeModel struct {
	// chosenProjects has the projects that may pay. An empty identifier stands for the person. A use
	// without an entry may be charged to any project.
	chosenProjects map[string][]string
	// leaseQuotes has the quotes for each running lease, as read before the current step.
	leaseQuotes map[string]leaseQuotes
	// feeWarnings has the reservations whose owner confirmed a fee.
	feeWarnings map[string]bool
	// feeLimits has the fee that was quoted for cancelling a reservation that was never moved.
	feeLimits map[string]decimal.Decimal
	// checkedCharges has the IDs of the charges that have been checked.
	checkedCharges map[string]bool
	// leaseTotals has the amount that each ended lease was charged.
	leaseTotals map[string]decimal.Decimal
}

type leaseQuotes struct{ untilNow, untilExpiry quote }

func newChargeModel() chargeModel {
	return chargeModel{
		chosenProjects: map[string][]string{},
		leaseQuotes:    map[string]leaseQuotes{},
		feeWarnings:    map[string]bool{},
		feeLimits:      map[string]decimal.Decimal{},
		checkedCharges: map[string]bool{},
		leaseTotals:    map[string]decimal.Decimal{},
	}
}

func (s *simulation) recordLeaseQuotes() {
	s.t.Helper()
	for _, i := range s.state.instruments {
		if i.Lease != nil {
			path := "/leases/" + i.Lease.ID + "/quote"
			s.leaseQuotes[i.Lease.ID] = leaseQuotes{
				untilNow:    read[quote](s, path+"?until="+formatTime(s.now())),
				untilExpiry: read[quote](s, path),
			}
		}
	}
}

// checkCharges compares the charges that a step created with the model.
func (s *simulation) checkCharges(entries []auditEntry) {
	s.t.Helper()
	for _, entry := range entries {
		if entry.Type == "reservation.checked_in" {
			s.inheritProjects(entry.Lease, entry.Details.Reservation)
		}
	}
	chargesByUse := map[string][]charge{}
	for _, c := range readAll[charge](s, "/charges") {
		if !s.checkedCharges[c.ID] {
			s.checkedCharges[c.ID] = true
			chargesByUse[c.Use] = append(chargesByUse[c.Use], c)
			s.checkPayer(c)
			s.checkLateFee(c)
		}
	}
	for _, entry := range entries {
		if slices.Contains([]string{"lease.released", "lease.lapsed", "lease.force_released"}, entry.Type) {
			s.checkLeaseCharges(entry, chargesByUse[entry.Lease])
		}
	}
}

// inheritProjects lets a reservation's projects pay for the lease that checked in to it.
func (s *simulation) inheritProjects(leaseID, reservationID string) {
	projects, isKnown := s.chosenProjects[reservationID]
	if _, isLeaseKnown := s.chosenProjects[leaseID]; isKnown && isLeaseKnown {
		s.chosenProjects[leaseID] = append(s.chosenProjects[leaseID], projects...)
	} else {
		delete(s.chosenProjects, leaseID)
	}
}

func (s *simulation) checkPayer(c charge) {
	s.t.Helper()
	if projects, isKnown := s.chosenProjects[c.Use]; isKnown {
		require.Contains(s.t, projects, c.Project, "charged to a project that was not chosen: %+v", c)
	}
}

func (s *simulation) checkLateFee(c charge) {
	s.t.Helper()
	if c.Kind != "late_cancellation" || c.Amount.IsZero() {
		return
	}
	require.True(s.t, s.feeWarnings[c.Use], "a fee was charged without a warning: %+v", c)
	if limit, isKnown := s.feeLimits[c.Use]; isKnown {
		require.True(s.t, c.Amount.LessThanOrEqual(limit), "the fee exceeds its quote of %s: %+v", limit, c)
	}
}

// checkLeaseCharges requires that a lease's charges equal its last quote, project by project. A lease
// that staff ended costs at most its quote, because the time that they took from it is free.
func (s *simulation) checkLeaseCharges(ending auditEntry, charges []charge) {
	s.t.Helper()
	total := decimal.Zero
	charged := map[string]string{}
	for _, c := range charges {
		total = total.Add(c.Amount)
		addAmount(charged, c.Project, c.Amount)
	}
	s.leaseTotals[ending.Lease] = total

	quotes := s.leaseQuotes[ending.Lease]
	expected := quotes.untilExpiry
	switch ending.Type {
	case "lease.force_released":
		require.True(s.t, total.LessThanOrEqual(expected.Amount), "charges %+v exceed the quote %+v", charges, expected)
		return
	case "lease.released":
		expected = quotes.untilNow
	}
	quoted := map[string]string{}
	for _, line := range expected.Lines {
		addAmount(quoted, line.Project, line.Amount)
	}
	require.Equal(s.t, quoted, charged, "the charges for lease %s differ from its quote: %+v", ending.Lease, charges)
}

// addAmount adds to a project's total. It keeps the totals as text, so that they can be compared.
func addAmount(totals map[string]string, projectID string, amount decimal.Decimal) {
	if previous, exists := totals[projectID]; exists {
		amount = amount.Add(decimal.RequireFromString(previous))
	}
	if !amount.IsZero() {
		totals[projectID] = amount.StringFixed(2)
	}
}

// checkBudget requires that a command which added to a project's costs kept within a budget that stops.
func (s *simulation) checkBudget(before project) {
	s.t.Helper()
	if after := s.readProject(before.ID); after.BudgetStops && after.BudgetLeft.LessThan(before.BudgetLeft) {
		require.False(s.t, after.BudgetLeft.IsNegative(), "the budget of %s was exceeded", after.Name)
	}
}

// readProject returns the zero project for an empty identifier.
func (s *simulation) readProject(projectID string) project {
	if projectID == "" {
		return project{}
	}
	return read[project](s, "/projects/"+projectID)
}
