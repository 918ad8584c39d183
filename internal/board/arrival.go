package board

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/postgres"
)

// Arrival is who asks, and the facility as their request found it. A reading that takes one may answer
// as of that moment, so it suits neither a request that has changed something nor a stream.
type Arrival struct {
	facility.Facility
	// Viewer is empty for somebody who is signed out.
	Viewer account.Person
}

// Arrive looks up a key or a sign-in, and reads the facility with it. Nothing of that is remembered,
// so one that has ended is refused from the next request on, by every replica.
func (r *Reader) Arrive(ctx context.Context, proof account.Proof) (a Arrival, err error) {
	b := &postgres.Batch{}
	proof.Load(b, &a.Viewer)
	facility.Load(b, &a.Facility)
	err = r.pool.SendBatch(ctx, b).Close()
	return a, err
}

func (a Arrival) eyes() handover.Eyes { return handover.Eyes{Viewer: a.Viewer, HideNames: a.HideNames} }

// MaxUnread is where the count of unread notices stops.
const MaxUnread = 10

// Unread returns the viewer's newest unread notices, newest first.
func (r *Reader) Unread(ctx context.Context, a Arrival) ([]audit.Entry, error) {
	return r.notices(ctx, a, true, 0, MaxUnread)
}

// Inbox returns the viewer's notices, read or not, newest first. before is the ID of the last notice on the
// previous page, or zero.
func (r *Reader) Inbox(ctx context.Context, a Arrival, before int64, limit int) ([]audit.Entry, error) {
	return r.notices(ctx, a, false, before, limit)
}

func (r *Reader) notices(ctx context.Context, a Arrival, unreadOnly bool, before int64, limit int) (entries []audit.Entry, err error) {
	err = postgres.Read(ctx, r.pool, func(b *postgres.Batch) {
		audit.LoadInbox(b, a.Viewer.ID, unreadOnly, before, limit, func(e audit.Entry) { entries = append(entries, a.eyes().Entry(e)) })
	})
	return entries, err
}
