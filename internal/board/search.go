package board

import (
	"context"
	"slices"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
)

// FilterRows returns the rows that are in category and match every word of searchText. An empty
// category or searchText matches all rows.
func (r *Reader) FilterRows(ctx context.Context, rows []Row, searchText, category string) ([]Row, error) {
	var matches []id.Instrument
	if searchText != "" {
		var err error
		matches, err = instrument.SearchSlugs(ctx, r.pool, searchText)
		if err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(slices.Clone(rows), func(row Row) bool {
		return category != "" && row.Category != category || searchText != "" && !slices.Contains(matches, row.Slug)
	}), nil
}
