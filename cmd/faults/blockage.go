//go:build unix

package main

import (
	"context"
	"errors"
	"time"
)

const (
	// longBlockage is over the 10 s after which the server must treat a blockage as downtime.
	longBlockage  = 13 * time.Second
	shortBlockage = time.Second
)

// interval is a span of the database's time.
type interval struct{ Start, End time.Time }

// injector makes the database refuse writes until restore is called.
type injector func(*rig, context.Context) (restore func() error, err error)

func (r *rig) lockAuditTable(ctx context.Context) (restore func() error, err error) {
	tx, err := r.pool.Begin(ctx)
	if err != nil {
		return nil, err
	}
	if _, err := tx.Exec(ctx, "lock table audit in share mode"); err != nil {
		return nil, errors.Join(err, tx.Rollback(ctx))
	}
	return func() error { return tx.Rollback(ctx) }, nil
}

// fillDisk raises the error of a full disk whenever the audit log would grow. As on a real one,
// updates in place still succeed.
func (r *rig) fillDisk(ctx context.Context) (restore func() error, err error) {
	restore = func() error { return r.execAll(ctx, "drop function raise_disk_full cascade") }
	return restore, r.execAll(ctx,
		`create function raise_disk_full() returns trigger language plpgsql as $$
		begin
			raise exception 'could not extend file: No space left on device' using errcode = 'disk_full';
		end $$`,
		"create trigger disk_full before insert on audit execute function raise_disk_full()")
}

func (r *rig) makeReadOnly(ctx context.Context) (restore func() error, err error) {
	restore = func() error { return r.setReadOnly(ctx, "off") }
	return restore, r.setReadOnly(ctx, "on")
}

// setReadOnly sets default_transaction_read_only to value, and waits until PostgreSQL has reloaded it.
func (r *rig) setReadOnly(ctx context.Context, value string) error {
	err := r.execAll(ctx, "alter system set default_transaction_read_only = "+value, "select pg_reload_conf()")
	if err != nil {
		return err
	}
	return persist(patience, func() error {
		var current string
		if err := r.pool.QueryRow(ctx, "show default_transaction_read_only").Scan(&current); err != nil {
			return err
		}
		if current != value {
			return errors.New("default_transaction_read_only is still " + current)
		}
		return nil
	})
}

func (r *rig) execAll(ctx context.Context, statements ...string) error {
	for _, statement := range statements {
		if _, err := r.pool.Exec(ctx, statement); err != nil {
			return err
		}
	}
	return nil
}

// blockWrites returns the fault that keeps the blockage of inject in place for a while. The first
// plan.longBlockageCount blockages are long, and each of those must span a lapse and a check-in deadline.
func blockWrites(inject injector) func(*saboteur, context.Context, *replica) (bool, error) {
	return func(s *saboteur, ctx context.Context, _ *replica) (bool, error) {
		restore, err := inject(s.rig, ctx)
		if err != nil {
			return false, err
		}
		if len(s.longBlockages) >= s.plan.longBlockageCount {
			time.Sleep(shortBlockage)
			return true, restore()
		}

		start := time.Now()
		spansDeadlines, err := s.hasDeadlinesBefore(ctx, start.Add(longBlockage))
		if err != nil || !spansDeadlines {
			return false, errors.Join(err, restore())
		}
		time.Sleep(longBlockage)
		s.longBlockages = append(s.longBlockages, interval{Start: start, End: time.Now()})
		return true, restore()
	}
}

// hasDeadlinesBefore reports whether a walk-up lease would lapse, and a reservation would be a no-show,
// between now and end.
func (r *rig) hasDeadlinesBefore(ctx context.Context, end time.Time) (found bool, err error) {
	const query = `select
		exists (select from lease where state = 'active' and force_at is null and instrument = any($1)
			and lapses_at between now() and $2)
		and exists (select from reservation where state = 'booked' and starts_at between now() and $2)`
	err = r.pool.QueryRow(ctx, query, walkUp, end).Scan(&found)
	return found, err
}
