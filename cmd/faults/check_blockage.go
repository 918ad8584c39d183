//go:build unix

package main

import (
	"context"
	"fmt"

	"github.com/jackc/pgx/v5"
)

// selectLosses lists what people lost to a deadline between $1 and $2. Lapses count only on the
// instruments in $3, because elsewhere a lease does yield to somebody else's reservation that has begun.
const selectLosses = `
	select format('%s on %s at %s', type, instrument, at) from audit
	where at between $1 and $2 and (
		type in ('reservation.no_show', 'offer.expired', 'recovery.failed')
		or type = 'lease.lapsed' and instrument = any($3))
	union all
	select format('fee of %s for reservation %s', amount, use_id)
	from charge join reservation on reservation.id = use_id
	where kind = 'no_show' and ended_at between $1 and $2`

// checkBlockages requires that no deadline in a long blockage cost anybody a lease, a turn or a fee.
func (r *round) checkBlockages(ctx context.Context) error {
	for _, blockage := range r.longBlockages {
		rows, _ := r.pool.Query(ctx, selectLosses, blockage.Start, blockage.End, walkUp)
		losses, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil {
			return fmt.Errorf("list the losses in a blockage: %w", err)
		}
		for _, loss := range losses {
			r.breaches.require(false, noLossInDowntime, "writes were blocked, and yet: %s", loss)
		}
	}
	return nil
}

// loadDowntime returns the downtime that the servers have recorded for the instrument slug.
func (r *round) loadDowntime(ctx context.Context, slug string) ([]interval, error) {
	rows, _ := r.pool.Query(ctx, `select started_at, coalesce(ended_at, now()) from downtime
		where instrument is null or instrument = $1`, slug)
	return pgx.CollectRows(rows, pgx.RowToStructByPos[interval])
}
