package billing_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// newPricer returns a pricer at hour 0 with rates of 100 an hour until hour 12, and 200 from then on.
func newPricer(basis billing.Basis, records billing.Records) billing.Pricer {
	purse := &billing.Purse{Records: records}
	for hourly, span := range map[string]timeline.Span{"100": hours(0, 12), "200": hours(12, 48)} {
		purse.Rates = append(purse.Rates, billing.Rate{
			ID: id.Rate(hourly), Span: span, Hourly: money(hourly), PeakHourly: money(hourly), Basis: basis,
			RoundTo: 30 * time.Minute, LatePercent: 50, NoShowPercent: 100, Notice: 4 * time.Hour,
		})
	}
	return billing.Pricer{Purse: purse, Clock: timeline.Clock{Now: monday}}
}

func buildBooking(project id.Project, from, to float64) billing.Booking {
	return billing.Booking{ID: id.Use(fmt.Sprint(from)), Split: billing.Whole(project), Span: hours(from, to)}
}

func formatLines(lines []billing.Line) []string {
	var formatted []string
	for _, line := range lines {
		formatted = append(formatted, fmt.Sprintf("%s %s", line.Project, line.Amount))
	}
	return formatted
}

func TestQuoteOfLeaseOnProjectA(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		basis    billing.Basis
		used     timeline.Span
		booking  billing.Booking
		expected []string
	}{
		"one payer is rounded once": {
			billing.Used, hours(0.9, 1.9), buildBooking("A", 1, 2), []string{"A 100.00"},
		},
		"time around a reservation goes to the lease": {
			billing.Used, hours(0, 3), buildBooking("B", 1, 2), []string{"A 200.00", "B 100.00"},
		},
		"a reservation at the expiry is not reached": {
			billing.Booked, hours(0, 1), buildBooking("B", 1, 2), []string{"A 100.00"},
		},
		"booked time is whole": {
			billing.Booked, hours(0, 2), buildBooking("B", 1, 9), []string{"A 100.00", "B 800.00"},
		},
		"a reservation keeps the rate of its start": {
			billing.Used, hours(11, 14), buildBooking("A", 13, 14), []string{"A 200.00", "A 200.00"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			pricer := newPricer(test.basis, billing.Records{Bookings: []billing.Booking{test.booking}})
			lines := pricer.Quote(billing.Proposal{Span: test.used, IsLease: true}, billing.Whole("A"))
			assert.Equal(t, test.expected, formatLines(lines))
		})
	}
}

func TestPriceOfForfeit(t *testing.T) {
	t.Parallel()
	late := hours(3, 5)
	for name, test := range map[string]struct {
		forfeit  billing.Forfeit
		expected string
	}{
		"enough notice":         {billing.Forfeit{Span: hours(4, 6)}, "0.00"},
		"late":                  {billing.Forfeit{Span: late}, "100.00"},
		"unused is rounded up":  {billing.Forfeit{Span: hours(3, 3.25)}, "25.00"},
		"no-show":               {billing.Forfeit{Span: late, IsNoShow: true}, "200.00"},
		"early finish":          {billing.Forfeit{Span: late, HadBegun: true}, "0.00"},
		"out of service":        {billing.Forfeit{Span: late, WasOutOfService: true}, "0.00"},
		"remainder under step":  {billing.Forfeit{Span: late, Excluded: []timeline.Span{hours(3.1, 5)}}, "0.00"},
		"remainder over a step": {billing.Forfeit{Span: late, Excluded: []timeline.Span{hours(3.75, 5)}}, "25.00"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test.forfeit.At = monday
			lines := newPricer(billing.Used, billing.Records{}).Price(billing.Item{Forfeit: &test.forfeit})
			assert.Equal(t, test.expected, billing.Total(lines).String())
		})
	}
}

func TestReservingInsideOwnLeaseIsCommittedOnce(t *testing.T) {
	t.Parallel()
	lease := billing.LeaseRecord{ID: "lease", Split: billing.Whole("A"), StartedAt: monday, ExpiresAt: hours(0, 4).End}
	pricer := newPricer(billing.Used, billing.Records{Leases: []billing.LeaseRecord{lease}})

	increase := pricer.ComputeIncrease(billing.Whole("B"), billing.Proposal{Span: hours(3, 5)})

	assert.Equal(t, "-100.00", increase["A"].String())
	assert.Equal(t, "200.00", increase["B"].String())
}
