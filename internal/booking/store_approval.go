package booking

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// AnyApprovalDeadline is whether a pending reservation on the instruments in $1 has a deadline before $2.
const AnyApprovalDeadline postgres.Condition = `exists (select from reservation
	where state = 'pending' and deadline < $2 and instrument = any($1))`

// ApprovalDeadline is the earliest deadline among some pending reservations of an instrument.
type ApprovalDeadline struct {
	Instrument id.Instrument
	At         time.Time
}

var approvalDeadlines = postgres.Query[ApprovalDeadline]{
	Select: "select instrument, min(deadline) from reservation",
	Fields: func(d *ApprovalDeadline) []any { return []any{&d.Instrument, &d.At} },
}

// LoadApprovalDeadlines queues a query for the deadlines before cutoff of the pending reservations
// that start at or after it. LoadOpen with the same cutoff does not return those reservations.
func LoadApprovalDeadlines(b *postgres.Batch, slugs []id.Instrument, cutoff time.Time, yield func(ApprovalDeadline)) {
	const filter = `where state = 'pending' and deadline < $2 and starts_at >= $2 and instrument = any($1)
		group by instrument`
	approvalDeadlines.Queue(b, yield, filter, slugs, cutoff)
}
