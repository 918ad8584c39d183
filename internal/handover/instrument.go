package handover

import (
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

var errRetired = refusal.New(refusal.Rule, "This instrument is retired.")

// AddInstrument lets an admin add an instrument. It reports false if the very same was there already.
func (d *Desk) AddInstrument(ctx context.Context, by account.Caller, in instrument.Instrument) (added bool, err error) {
	if err := by.MustBeAdmin(); err != nil {
		return false, err
	}
	if in, err = in.Check(); err != nil {
		return false, err
	}
	err = postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var stored instrument.Row
		instrument.Add(tx.Batch, in, &added)
		instrument.Load(tx.Batch, []id.Instrument{in.Slug}, postgres.Set(&stored))
		switch err := tx.Flush(ctx); {
		case err != nil:
			return err
		case added:
			audit.Append(tx.Batch, audit.Entry{Type: audit.InstrumentAdded, Instrument: in.Slug, Actor: by.Who()})
		case len(in.ChangesSince(stored.Instrument)) > 0:
			return refusal.Field(refusal.Invalid, "slug", "%s already has the slug “%s”. Choose another.", stored.Name, in.Slug)
		}
		return nil
	})
	if err == nil && added {
		d.committed(Commit{Revisions: []instrument.Revision{{Slug: in.Slug}}})
	}
	return added, err
}

// EditInstrument lets an admin change anything about an instrument but its slug. What was due under
// the old policy is settled first.
func (d *Desk) EditInstrument(ctx context.Context, by account.Caller, slug id.Instrument, edit func(*instrument.Instrument)) error {
	if err := by.MustBeAdmin(); err != nil {
		return err
	}
	_, err := changeWithImpact(ctx, d, by, on(slug), func(r *round, impact *precondition.Impact) (struct{}, error) {
		s := r.states[0]
		if err := by.RequireVersion(s.ComputeVersion()); err != nil {
			return struct{}{}, err
		}
		before := s.clone()
		in := s.Instrument
		in.Steps, in.Questions = slices.Clone(in.Steps), slices.Clone(in.Questions)
		edit(&in)
		in.Slug = slug
		impact.Question = "Change the settings of " + s.Name + "?"
		impact.Action = "Save the instrument"
		// A caller who is not shown the effects has to end the claims first, or is refused by s.edit.
		if in.Retired && !s.Retired && by.NeedsImpact() {
			impact.Question = "Retire " + s.Name + "?"
			impact.Action = "Retire the instrument"
			if err := s.clearForRetirement(by.Who()); err != nil {
				return struct{}{}, err
			}
		}
		if err := s.edit(by.Who(), in); err != nil {
			return struct{}{}, err
		}
		s.warnUnqualified(before, by.Who())
		r.writes = append(r.writes, func(b *postgres.Batch) { instrument.Save(b, s.Instrument) })
		return struct{}{}, nil
	})
	return err
}

func (s *State) edit(by id.Who, in instrument.Instrument) error {
	in, err := in.Check()
	if err != nil {
		return err
	}
	if in.Retired && (len(s.Claims()) > 0 || first(s.Waits, (*booking.Wait).Open) != nil || len(s.Queue.Open()) > 0) {
		return refusal.Field(refusal.Rule, "retired", "This instrument still has a lease, reservations, outages or people waiting. End those first.")
	}
	if changes := in.ChangesSince(s.Instrument); len(changes) > 0 {
		s.Instrument = in
		s.note(audit.InstrumentChanged, by, audit.Details{Changes: changes})
	}
	return nil
}

// EditFacility lets an admin change the facility's settings. Opening hours follow the zone, so every
// instrument is then due to be settled.
func (d *Desk) EditFacility(ctx context.Context, by account.Caller, edit func(*facility.Settings)) (settings facility.Settings, err error) {
	if err := by.MustBeAdmin(); err != nil {
		return settings, err
	}
	err = postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) (err error) {
		var oldZoneName string
		settings, err = facility.Edit(ctx, tx, by.Who(), by.Set, func(stored *facility.Settings) {
			oldZoneName = stored.Zone
			edit(stored)
		})
		if err != nil {
			return err
		}
		var slugs []id.Instrument
		instrument.Wake(tx.Batch, postgres.Into(&slugs))
		if settings.Zone == oldZoneName {
			return nil
		}
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		oldZone, err := time.LoadLocation(oldZoneName)
		if err != nil {
			return err
		}
		var (
			f     facility.Facility
			rules fairuse.Rules
		)
		facility.Load(tx.Batch, &f)
		fairuse.Load(tx.Batch, nil, &rules)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		oldClock := f.Clock
		oldClock.Zone = oldZone
		priceChanges, err := listPeakChanges(ctx, tx, f, slugs, rules.BuildPeakLookup(oldClock), rules)
		if err != nil {
			return err
		}
		change := buildZoneChange(oldZone, settings.Zone)
		return d.confirmRepricing(ctx, tx, by, slugs, change, f.Clock, priceChanges)
	})
	return settings, err
}

// buildZoneChange describes a change from oldZone, for a round that is loaded with the new zone.
func buildZoneChange(oldZone *time.Location, newZoneName string) settingsChange {
	return settingsChange{
		impact: precondition.Impact{Question: "Change the time zone to " + newZoneName + "?", Action: "Change the zone"},
		applyOld: func(r *round) {
			for _, s := range r.states {
				s.Clock.Zone = oldZone
			}
		},
		applyNew: func(r *round) {
			for _, s := range r.states {
				s.Clock.Zone = r.Clock.Zone
			}
		},
	}
}
