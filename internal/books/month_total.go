package books

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/postgres"
)

// maxPersonalTotals is the number of months that ListPersonalTotals returns.
const maxPersonalTotals = 3

// MonthTotal is the sum of some lines of one month.
type MonthTotal struct {
	Month     Month
	LineCount int
	Amount    billing.Money
}

var monthTotals = postgres.Query[MonthTotal]{
	Select: "select to_char(month, 'YYYY-MM'), count(*), sum(amount) from charge",
	Fields: func(total *MonthTotal) []any { return []any{&total.Month, &total.LineCount, &total.Amount} },
}

// ListPersonalTotals returns the latest months in which the actor has lines that no project pays.
func (b *Books) ListPersonalTotals(ctx context.Context, actor account.Person) ([]MonthTotal, error) {
	return monthTotals.All(ctx, b.Pool,
		"where person_id = $1 and project_id is null group by month order by month desc limit $2",
		actor.ID, maxPersonalTotals)
}

// loadOpenTotals queues a query for the totals of the open months up to and including last.
func loadOpenTotals(b *postgres.Batch, last Month, totals *[]MonthTotal) {
	monthTotals.Queue(b, postgres.Into(totals),
		"where month >= (select open_from from books) and month <= $1 group by month order by month", last.first())
}
