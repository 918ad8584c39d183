// Package board is the read models behind the pages and the API. What it returns is already fit for its
// viewer's eyes: a surface cannot leak what it was never given. All that it stores is that the set-up
// guide has been dismissed.
package board

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/training"
)

// Reader answers questions about the facility.
type Reader struct {
	pool *pgxpool.Pool
	desk *handover.Desk
	// lists is the reservations that were last listed.
	lists postgres.Recall[string, []booking.Reservation]
	// setUp is true once the guide is known to have ended.
	setUp atomic.Bool
}

// NewReader returns a reader of the facility in pool.
func NewReader(pool *pgxpool.Pool, desk *handover.Desk) *Reader {
	return &Reader{pool: pool, desk: desk}
}

// Facility returns the settings and the clock as they are now.
func (r *Reader) Facility(ctx context.Context) (facility.Facility, error) {
	return facility.Get(ctx, r.pool)
}

// Instruments returns what admins have set for every instrument, retired ones last.
func (r *Reader) Instruments(ctx context.Context) (Catalogue, error) {
	return instrument.All(ctx, r.pool)
}

// Catalogue is a list of instruments.
type Catalogue []instrument.Row

// Find returns an instrument, or a blank one named after the slug.
func (c Catalogue) Find(slug id.Instrument) instrument.Instrument {
	for i := range c {
		if c[i].Slug == slug {
			return c[i].Instrument
		}
	}
	return instrument.Instrument{Name: string(slug)}
}

// Get returns an instrument, and refuses a slug that names none.
func (c Catalogue) Get(slug id.Instrument) (instrument.Instrument, error) {
	if in := c.Find(slug); in.Slug != "" {
		return in, nil
	}
	return instrument.Instrument{}, instrument.ErrUnknown(slug)
}

// InService reports whether staff have not taken an instrument out of service.
func (c Catalogue) InService(slug id.Instrument) bool { return c.GetOutOfServiceReason(slug) == "" }

// GetOutOfServiceReason returns why an instrument is out of service, or "" if it is not.
func (c Catalogue) GetOutOfServiceReason(slug id.Instrument) string {
	for index := range c {
		if c[index].Slug == slug {
			return c[index].OutReason
		}
	}
	return ""
}

// InUse returns the instruments that are not retired, in a category unless that is empty.
func (c Catalogue) InUse(category string) []id.Instrument {
	var slugs []id.Instrument
	for _, row := range c {
		if !row.Retired && (category == "" || row.Category == category) {
			slugs = append(slugs, row.Slug)
		}
	}
	return slugs
}

// Categories returns the categories of the instruments in use, in order.
func (c Catalogue) Categories() []string {
	var categories []string
	for _, row := range c {
		if !row.Retired && row.Category != "" {
			categories = append(categories, row.Category)
		}
	}
	return slices.Compact(categories)
}

// Rules returns all rules of fair use, which everyone may read.
func (r *Reader) Rules(ctx context.Context) (fairuse.Rules, error) { return fairuse.All(ctx, r.pool) }

// Training returns qualifications and requests: the viewer's own, and all on instruments they run.
func (r *Reader) Training(ctx context.Context, viewer account.Person, f training.Filter) ([]training.Record, error) {
	if !viewer.RunsAny() {
		if f.Person != "" && f.Person != viewer.ID {
			return nil, viewer.MustBeStaff()
		}
		f.Person = viewer.ID
	} else if !viewer.IsStaff() {
		f.Viewer, f.Runs = viewer.ID, viewer.Runs
	}
	return training.List(ctx, r.pool, f)
}

// GetQualification returns one person's qualification or request to the instrument's staff.
func (r *Reader) GetQualification(
	ctx context.Context, viewer account.Person, slug id.Instrument, personID id.Person,
) (training.Record, error) {
	if err := viewer.MustRun(slug); err != nil {
		return training.Record{}, err
	}
	records, err := training.List(ctx, r.pool, training.Filter{Instrument: slug, Person: personID})
	if err != nil {
		return training.Record{}, err
	}
	if len(records) == 0 {
		return training.Record{}, refusal.New(refusal.NotFound, "That person has no qualification or request here.")
	}
	return records[0], nil
}
