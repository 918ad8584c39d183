package templates

import (
	"context"
	"time"

	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/timeline"
)

// applyTypedLength returns row with the expiry that the start form's length field asks for. A length
// that the server would refuse leaves row unchanged.
func applyTypedLength(ctx context.Context, row board.Row) board.Row {
	p := page(ctx)
	typed := p.Preview.Get("length")
	if p.tried() {
		typed = p.Attempt.Values.Get("length")
	}
	length, err := timeline.ParseLength(typed)
	if row.Action == board.Start && err == nil && length >= time.Second {
		row.Until = timeline.Earliest(row.Until, row.Clock.Now.Add(length))
	}
	return row
}
