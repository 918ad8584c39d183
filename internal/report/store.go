package report

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// history is all that bears on a period, as of one snapshot.
type history struct {
	labs   []Lab
	people map[string]*person
	// of has each instrument's past, by slug.
	of map[string]*past
	// revenue is by the key of its row.
	revenue map[string]takings
}

// person is compared by address. labRow is their lab's place in history.labs, or just past its end.
type person struct {
	lab    id.Lab
	labRow int
}

type past struct {
	// life runs from when the instrument was added or first used, to its last use if it is retired.
	life                  stretch
	leases                []use
	reservations          []reservation
	endings               []ending
	waits                 []wait
	outages, outOfService []timeline.Span
}

// use is one person's stretch of time.
type use struct {
	stretch
	who *person
}

// reservation ends before bookedUntil if the rest was given back.
type reservation struct {
	use
	bookedUntil instant
	noShow      bool
	// isContinuation marks the rest of an interrupted reservation, which is counted by its used part.
	isContinuation bool
}

// ending is a lapse or force-release. bookedUntil is the end of the reservation that it freed, and
// unblocked when its recovery's last blocking step was finished. Each is zero if there is none.
type ending struct {
	who                                 *person
	at, expired, bookedUntil, unblocked instant
	lapsed                              bool
}

// wait runs from joining the queue to the offer, or to a start without one.
type wait struct {
	use
	ended  instant
	served bool
}

// ScanTimestamptz reads null as zero.
func (i *instant) ScanTimestamptz(t pgtype.Timestamptz) error {
	if *i = 0; t.Valid {
		*i = at(t.Time)
	}
	return nil
}

// Each query takes the instruments' slugs, and the start and end of the span. 744 hours is
// timeline.Longest: the most that a reservation, an outage or an increment can reach.
const (
	// amongSlugs is for rows that are found by their time. It hashes the slugs, which any would go through for each row.
	amongSlugs = `(instrument in (select unnest($1::text[]))) is true`

	livesSQL = `select slug, greatest($2, least(added_at, (select min(started_at) from lease where instrument = slug))),
			least($3, case when retired then coalesce((select max(ended_at) from lease where instrument = slug), added_at) end)
		from instrument where slug = any($1)`

	leasesSQL = `select instrument, person_id, started_at, least(expires_at, ended_at) from lease
			where instrument = any($1) and ended_at >= $2 and started_at < $3
		union all
		select instrument, person_id, started_at, least(expires_at, force_at) from lease
			where instrument = any($1) and state = 'active'`

	reservationsSQL = `select instrument, person_id, starts_at, ends_at, booked_until, state = 'no_show', is_interrupted
		from reservation
		where instrument = any($1) and ends_at > $2::timestamptz - interval '744 hours' and ends_at < $3::timestamptz + interval '744 hours'
			and starts_at < $3 and booked_until > $2 and state in ('booked', 'checked_in', 'completed', 'no_show')`

	endingsSQL = `select instrument, person_id, ended_at, expires_at,
			(select max(booked_until) from reservation where instrument = l.instrument and ends_at = l.ended_at and lease_id = l.id),
			(select max((step->>'at')::timestamptz) from recovery, jsonb_array_elements(steps) step
				where lease_id = l.id and step->>'kind' <> 'next_user' having every(step->>'state' in ('done', 'skipped'))),
			state = 'lapsed'
		from lease l where state in ('lapsed', 'force_released') and ` + amongSlugs + `
			and ended_at > $2::timestamptz - interval '744 hours' and ended_at < $3`

	waitsSQL = `select instrument, person_id, joined_at, coalesce(offered_at, ended_at), ended_at, state = 'served' from queue_entry
		where ` + amongSlugs + ` and ended_at >= $2 and ended_at < $3`

	outagesSQL = `select instrument, starts_at, ends_at from outage
		where instrument = any($1) and ends_at > $2 and starts_at < $3 and state <> 'removed'`

	// An entry that changes the reason ends one spell and begins the next.
	outOfServiceSQL = `select instrument, at, until from (
			select instrument, type, at, lead(at, 1, $3) over (partition by instrument order by id) as until from audit
			where type in ('instrument.out_of_service', 'instrument.back_in_service')) spell
		where type = 'instrument.out_of_service' and instrument = any($1) and until > $2 and at < $3`
)

func readHistory(ctx context.Context, pool *pgxpool.Pool, s setting, q Query, periods grid, days []Period) (*history, error) {
	h := &history{people: map[string]*person{}, of: map[string]*past{}, revenue: map[string]takings{}}
	var slugs []string
	for _, in := range s.instruments {
		slugs, h.of[string(in.Slug)] = append(slugs, string(in.Slug)), &past{}
	}
	return h, postgres.Read(ctx, pool, func(b *postgres.Batch) {
		h.loadPeople(b)
		h.loadPasts(b, slugs, s.span.Start, s.span.End)
		if s.priced {
			h.loadRevenue(b, s.span, q, periods, days)
		}
	})
}

func (h *history) loadPeople(b *postgres.Batch) {
	rows := map[id.Lab]int{}
	var lab Lab
	each(b.Queue("select id, name from lab order by fold_text(name)"), func() {
		rows[lab.ID], h.labs = len(h.labs), append(h.labs, lab)
	}, &lab.ID, &lab.Name)

	var who string
	each(b.Queue("select id, coalesce(lab_id, '') from person"), func() {
		row, inLab := rows[lab.ID]
		if !inLab {
			row = len(h.labs)
		}
		h.people[who] = &person{lab: lab.ID, labRow: row}
	}, &who, &lab.ID)
}

func (h *history) loadPasts(b *postgres.Batch, slugs []string, from, to time.Time) {
	// The driver's own bytes serve as keys, which spares two strings for each row.
	var slug, who pgtype.DriverBytes
	load := func(sql string, keep func(*past), fields ...any) {
		each(b.Queue(sql, slugs, from, to), func() { keep(h.of[string(slug)]) }, append([]any{&slug}, fields...)...)
	}
	var (
		s    stretch
		r    reservation
		e    ending
		w    wait
		span timeline.Span
	)
	load(livesSQL, func(p *past) { p.life = s }, &s.start, &s.end)
	load(leasesSQL, func(p *past) { p.leases = append(p.leases, use{s, h.people[string(who)]}) }, &who, &s.start, &s.end)
	load(reservationsSQL, func(p *past) {
		r.who = h.people[string(who)]
		p.reservations = append(p.reservations, r)
	}, &who, &r.start, &r.end, &r.bookedUntil, &r.noShow, &r.isContinuation)
	load(endingsSQL, func(p *past) {
		e.who = h.people[string(who)]
		p.endings = append(p.endings, e)
	}, &who, &e.at, &e.expired, &e.bookedUntil, &e.unblocked, &e.lapsed)
	load(waitsSQL, func(p *past) {
		w.who = h.people[string(who)]
		p.waits = append(p.waits, w)
	}, &who, &w.start, &w.end, &w.ended, &w.served)
	load(outagesSQL, func(p *past) { p.outages = append(p.outages, span) }, &span.Start, &span.End)
	load(outOfServiceSQL, func(p *past) { p.outOfService = append(p.outOfService, span) }, &span.Start, &span.End)
}

// each has a queued query scan every row into fields, and then call keep.
func each(query *pgx.QueuedQuery, keep func(), fields ...any) {
	query.Query(func(rows pgx.Rows) error {
		_, err := pgx.ForEachRow(rows, fields, func() error {
			keep()
			return nil
		})
		return err
	})
}
