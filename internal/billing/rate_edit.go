package billing

import (
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// RateEdit is one change to the rates. Its zero fields change nothing.
type RateEdit struct {
	Removed id.Rate
	// Ended is the rate whose end becomes EndsAt. A zero EndsAt makes it open-ended.
	Ended  id.Rate
	EndsAt time.Time
	Added  *Rate
}

// PlanEnd returns the edit that ends rate at now. If rate has not begun, the edit removes it and extends
// the rate that it would have replaced.
func (rs Rates) PlanEnd(rate Rate, now time.Time) RateEdit {
	if rate.Start.Before(now) {
		return RateEdit{Ended: rate.ID, EndsAt: now}
	}
	edit := RateEdit{Removed: rate.ID}
	previous, found := rs.For(rate.Instrument, rate.Group, rate.Start.Add(-1))
	if found && previous.Group == rate.Group && previous.End.Equal(rate.Start) {
		edit.Ended = previous.ID
		edit.EndsAt = rate.End
	}
	return edit
}

// Apply makes the edit in settings.
func (e RateEdit) Apply(settings *PriceSettings) {
	settings.Rates = slices.DeleteFunc(settings.Rates, func(rate Rate) bool { return rate.ID == e.Removed })
	for index, rate := range settings.Rates {
		if rate.ID == e.Ended {
			settings.Rates[index].End = e.EndsAt
		}
	}
	if e.Added != nil {
		settings.Rates = append(settings.Rates, *e.Added)
	}
}

// Save queues the statements that store the edit.
func (e RateEdit) Save(b *postgres.Batch) {
	RemoveRate(b, e.Removed)
	EndRate(b, e.Ended, e.EndsAt)
	if e.Added != nil {
		SaveRate(b, *e.Added)
	}
}
