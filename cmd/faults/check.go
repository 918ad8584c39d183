//go:build unix

package main

import (
	"context"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"
)

// check waits for the facility to come to rest, and then looks for breaches.
func (r *round) check(ctx context.Context) error {
	rest := patience
	if r.plan.without != nil {
		rest = 2 * term // a broken server may never come to rest
	}
	unsettled := persist(rest, func() error {
		var open string
		if err := r.pool.QueryRow(ctx, stillOpen).Scan(&open); err != nil || open == "" {
			return err
		}
		return fmt.Errorf("there is still %s", open)
	})
	r.breaches.require(unsettled == nil, waitsEnd, "long after the last call: %v", unsettled)

	leases, err := r.replay(ctx)
	if err != nil {
		return err
	}
	checkTokens(&r.breaches, r.history.calls, leases)
	checkCalendar(&r.breaches, r.history.calls)
	for slug, c := range r.counters {
		r.breaches.require(c.value == c.writes, countedAll, "%s stands at %d after %d increments", slug, c.value, c.writes)
	}
	verdict, err := r.command(r.cluster.URL(), "check").CombinedOutput()
	r.breaches.require(err == nil, selfCheck, "%v: %s", err, verdict)
	if err := r.checkBlockages(ctx); err != nil {
		return err
	}
	return r.checkStored(ctx)
}

// stillOpen names something that must end by itself and has not, if there is anything.
const stillOpen = `select coalesce((
	select 'lease ' || id from lease where state = 'active'
	union all select 'queue entry ' || id from queue_entry where ended_at is null
	union all select 'hold ' || id from hold
	union all select 'waitlist entry ' || id from waitlist_entry where state in ('waiting', 'held')
	union all select 'no charge for ' || use_id from unbilled where kind = 'use'
	limit 1), '')`

// replay runs the audit log through a model of each instrument, and returns the leases that it tells of.
func (r *round) replay(ctx context.Context) (map[string]*tenure, error) {
	rows, _ := r.pool.Query(ctx, `select id, type, instrument, coalesce(person_id, ''), coalesce(lease_id, ''), at, recorded_at, details
		from audit where instrument is not null order by id`)
	log, err := pgx.CollectRows(rows, pgx.RowToStructByPos[entry])
	leases, models := map[string]*tenure{}, map[string]*model{}
	for _, slug := range instruments {
		downtime, err := r.loadDowntime(ctx, slug)
		if err != nil {
			return nil, err
		}
		models[slug] = &model{breaches: &r.breaches, unreserved: slices.Contains(walkUp, slug), downtime: downtime, leases: leases}
	}
	for _, e := range log {
		r.entries[e.Type]++
		models[e.Instrument].apply(e)
	}
	return leases, err
}
