//go:build unix

package main

import (
	"context"
	"fmt"
	"net/http"
	"time"

	"github.com/jackc/pgx/v5"
)

// checkStored holds the tables against one another, and against what clients were told.
func (r *round) checkStored(ctx context.Context) error {
	told := map[verb][]string{}
	var (
		made       []string
		stepTokens []int64
	)
	for _, c := range r.history.calls {
		switch {
		case !c.ok():
		case c.verb == reserve || c.verb == bundle:
			if told[reserve] = append(told[reserve], c.answer.ids()...); c.status == http.StatusCreated {
				made = append(made, c.answer.ids()...)
			}
		case c.verb == step:
			told[step], stepTokens = append(told[step], c.subject), append(stepTokens, c.token)
		case c.verb == cancel:
			told[cancel] = append(told[cancel], c.subject)
		case c.verb == force && c.answer.State == "active": // only notice was given
		default:
			told[c.verb] = append(told[c.verb], c.answer.ID)
		}
	}

	const missing = "select unnest($1::text[]) collate \"C\" except select id from "
	for _, q := range []struct {
		promise promise
		what    string
		query   string
		args    []any
	}{
		{nothingLost, "lease is missing", missing + "lease", []any{told[start]}},
		{nothingLost, "lease is not released", missing + "lease where state = 'released'", []any{told[release]}},
		{nothingLost, "lease is not force-released", missing + "lease where state = 'force_released'", []any{told[force]}},
		{nothingLost, "recovery's step is not done", missing + "recovery where steps -> 0 ->> 'state' = 'done'", []any{told[step]}},
		{nothingLost, "queue entry is missing", missing + "queue_entry", []any{told[join]}},
		{nothingLost, "waitlist entry is missing", missing + "waitlist_entry", []any{told[waitlist]}},
		{nothingLost, "reservation is missing", missing + "reservation", []any{told[reserve]}},
		{nothingLost, "reservation is not over", missing + "reservation where ended_at is not null", []any{told[cancel]}},
		{onlyOnce, "reservation was made, but nobody was told", `select id from reservation except select unnest($1::text[]) collate "C"`, []any{made}},
		{oneToken, "recovery took a token that is not its own",
			"select id from recovery join unnest($1::text[], $2::bigint[]) told (id, token) using (id) where recovery.token <> told.token", []any{told[step], stepTokens}},
		{recoveryFirst, "lease had no recovery", "select id from lease where state in ('lapsed', 'force_released') except select lease_id from recovery", nil},
		{logged, "lease and its entries differ", `select id from lease l where (1, 1, renewals) <> (
			select count(*) filter (where type = 'lease.started' and at = l.started_at), count(*) filter (where type = 'lease.' || l.state and at = l.ended_at),
				count(*) filter (where type = 'lease.renewed') from audit where lease_id = l.id)`, nil},
		{logged, "reservation has no entry", `select id from reservation
			except select (details ->> 'reservation') collate "C" from audit where type = 'reservation.created'`, nil},
		{chargedOnce, "lease has no charge, or several", `select id from lease l
			where state <> 'active' and (select count(*) from charge where use_id = l.id and kind = 'use') <> 1
				and not (` + isFreeForDowntime + `)`, nil},
	} {
		rows, _ := r.pool.Query(ctx, q.query, q.args...)
		wrong, err := pgx.CollectRows(rows, pgx.RowTo[string])
		if err != nil {
			return fmt.Errorf("ask whether a %s: %w", q.what, err)
		}
		for _, id := range wrong {
			r.breaches.require(false, q.promise, "this %s: %s", q.what, id)
		}
	}
	if err := r.checkHolds(ctx); err != nil {
		return err
	}
	return r.checkOverlap(ctx)
}

// checkHolds looks for each acknowledged hold in the log, which is all that is left of one that has ended.
func (r *round) checkHolds(ctx context.Context) error {
	taken := map[string]int{}
	for _, c := range r.history.calls {
		if c.verb == hold && c.status == http.StatusCreated {
			taken[c.person]++
		}
	}
	var (
		person string
		n      int
	)
	rows, _ := r.pool.Query(ctx, "select id, (select count(*) from audit where type = 'hold.taken' and person_id = p.id) from person p")
	_, err := pgx.ForEachRow(rows, []any{&person, &n}, func() error {
		r.breaches.require(n == taken[person], nothingLost, "%s was given %d holds, and the log has %d", person, taken[person], n)
		return nil
	})
	return err
}

// checkOverlap sweeps through the time that each lease, offer and reservation really took up. Only a
// person's own claims of different kinds may share any.
func (r *round) checkOverlap(ctx context.Context) error {
	type claim struct {
		Instrument, Kind, ID, Person string
		From, To                     time.Time
	}
	rows, _ := r.pool.Query(ctx, `select * from (
			select instrument, 'lease', id, person_id, started_at as since, coalesce(ended_at, lapses_at) as until from lease
			union all select instrument, 'offer', id, person_id, offered_at, least(offer_until, ended_at) from queue_entry
			union all select instrument, 'reservation', id, person_id, greatest(starts_at, created_at), least(ends_at, ended_at) from reservation
		) claims where since < until order by instrument, since`)
	claims, err := pgx.CollectRows(rows, pgx.RowToStructByPos[claim])
	for i, a := range claims {
		for _, b := range claims[i+1:] {
			if b.Instrument != a.Instrument || !b.From.Before(a.To) {
				break
			}
			r.breaches.require(a.Person == b.Person && a.Kind != b.Kind, noOverlap, "%+v overlaps %+v", a, b)
		}
	}
	return err
}

// isFreeForDowntime is true of a lease l that has no charge and started within downtime, which can make
// all of its short term free. Downtime is dated from the last successful probe, and two intervals that
// are under 10 s apart count as one.
const isFreeForDowntime = `not exists (select from charge where use_id = l.id) and exists (
	select from downtime earlier, downtime later
	where coalesce(earlier.instrument = l.instrument, true) and coalesce(later.instrument = l.instrument, true)
		and tstzrange(earlier.started_at, greatest(earlier.started_at, coalesce(later.ended_at, 'infinity'))) @> l.started_at
		and later.started_at < coalesce(earlier.ended_at, 'infinity') + interval '10 s')`
