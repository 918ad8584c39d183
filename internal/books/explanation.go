package books

import (
	"fmt"
	"slices"
	"strings"

	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/timeline"
)

// explainLeaseLine returns the explanation of a charge for a lease: the time, then the arithmetic.
func explainLeaseLine(clock timeline.Clock, lease billing.LeaseRecord, item billing.Item, line billing.Line) string {
	usage := item.Usage
	clauses := []string{"Used " + dated(clock, usage.Used)}
	if lease.IsLapsed {
		clauses = append(clauses, "to the lease’s expiry")
	}
	if len(usage.Excused) > 0 {
		clauses = append(clauses, "less the time in which Leasebook was unavailable")
	}
	for _, broken := range usage.Broken {
		since := clock.Time(timeline.Latest(broken.Start, lease.StartedAt))
		clauses = append(clauses, "less the time from "+since+" in which the instrument did not work")
	}
	if line.Rate.Basis != billing.Used {
		for _, booked := range usage.Booked {
			if slices.ContainsFunc(line.Charged, booked.Overlaps) {
				clauses = append(clauses, "booked "+dated(clock, booked))
			}
		}
		if len(usage.Paid) > 0 {
			clauses = append(clauses, "less what was charged with an earlier lease")
		}
	}
	explanation := strings.Join(clauses, ", ") + ". "
	if line.IsPartial {
		parts := make([]string, len(line.Charged))
		for index, span := range line.Charged {
			parts[index] = dated(clock, span)
		}
		explanation += "This line is for " + strings.Join(parts, " and ") + ". "
	}
	return explanation + line.Working
}

// explainFeeLine returns the explanation of a fee.
func explainFeeLine(clock timeline.Clock, forfeit billing.Forfeit, line billing.Line) string {
	explanation := fmt.Sprintf("Booked %s, and not checked in to. ", dated(clock, forfeit.Span))
	if !forfeit.IsNoShow {
		explanation = fmt.Sprintf("Booked %s, and given up with under %s to go. ",
			dated(clock, forfeit.Span), timeline.Length(line.Rate.Notice))
	}
	if free := forfeit.Length() - timeline.Total(line.Charged, forfeit.Span); free > 0 {
		explanation += fmt.Sprintf("Of that, %s was used after all, could not have been, or is less than a step. ",
			timeline.Roughly(free))
	}
	return explanation + line.Working
}
