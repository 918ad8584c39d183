package board

import (
	"context"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/timeline"
)

// Log returns audit entries to staff. Those who run only some instruments must name one of them.
func (r *Reader) Log(ctx context.Context, viewer account.Person, f audit.Filter) ([]audit.Entry, error) {
	if err := viewer.MustRun(f.Instrument); err != nil {
		return nil, err
	}
	if err := validateRange(timeline.Span{Start: f.From, End: f.To}); err != nil {
		return nil, err
	}
	entries, err := audit.List(ctx, r.pool, f)
	if err != nil || len(entries) > 0 || f.Instrument == "" {
		return entries, err
	}
	catalogue, err := r.Instruments(ctx)
	if err == nil {
		_, err = catalogue.Get(f.Instrument)
	}
	return nil, err
}

// Endings are the types of entry with which a story is listed.
var Endings = []audit.Type{audit.LeaseLapsed, audit.LeaseForceReleased}

// Story is one lapse or force-release, from the start of its lease to the next holder.
type Story struct {
	Ending  audit.Entry
	Entries []audit.Entry
}

// Stories returns the stories of the endings that the filter picks.
func (r *Reader) Stories(ctx context.Context, viewer account.Person, f audit.Filter) ([]Story, error) {
	endings, err := r.Log(ctx, viewer, f)
	if err != nil || len(endings) == 0 {
		return nil, err
	}
	leases, ids := make([]id.Lease, len(endings)), make([]int64, len(endings))
	for i, ending := range endings {
		leases[i], ids[i] = ending.Lease, ending.ID
	}
	own, err := audit.OfLeases(ctx, r.pool, leases)
	if err != nil {
		return nil, err
	}
	handovers, err := audit.Handovers(ctx, r.pool, ids)

	ofLease, onInstrument := map[id.Lease][]audit.Entry{}, map[id.Instrument][]audit.Entry{}
	for _, e := range own {
		ofLease[e.Lease] = append(ofLease[e.Lease], e)
	}
	for _, e := range handovers {
		onInstrument[e.Instrument] = append(onInstrument[e.Instrument], e)
	}
	stories := make([]Story, len(endings))
	for i, ending := range endings {
		entries := slices.Clone(ofLease[ending.Lease])
		for _, next := range onInstrument[ending.Instrument] {
			if next.ID < ending.ID {
				continue
			}
			if entries = append(entries, next); next.Type == audit.LeaseStarted {
				break
			}
		}
		slices.SortFunc(entries, func(a, b audit.Entry) int { return int(a.ID - b.ID) })
		stories[i] = Story{Ending: ending, Entries: entries}
	}
	return stories, err
}
