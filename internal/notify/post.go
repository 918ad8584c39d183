package notify

import (
	"context"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
)

// Channel is a way of reaching people. Each has a River queue of its name, so none holds up another.
type Channel string

// The channels.
const (
	Mail Channel = "mail"
	Push Channel = "push"
)

// Channels lists the channels.
var Channels = []Channel{Push, Mail}

// Notice is the telling of one audit entry to one person.
type Notice struct {
	Entry  int64     `json:"entry"`
	Person id.Person `json:"person"`
}

// post is a notice in words, ready to go by either channel.
type post struct {
	letter
	entry audit.Entry
	to    account.Person
	place facility.Facility
}

// prepare words a notice, and reports whether it is still wanted on a channel, and still true.
func (o *Office) prepare(ctx context.Context, on Channel, n Notice) (p post, due bool, err error) {
	if p.entry, err = audit.Get(ctx, o.Pool, n.Entry); err != nil {
		return p, false, err
	}
	if p.to, err = account.Get(ctx, o.Pool, n.Person); err != nil {
		return p, false, err
	}
	unwanted, err := muted(ctx, o.Pool, p.to.ID, on)
	if err != nil || !p.to.Active || slices.Contains(unwanted, topicOf(p.entry)) || p.entry.TellsStaff() && !p.to.IsStaffOf(p.entry.Instrument) {
		return p, false, err
	}
	if p.place, err = facility.Get(ctx, o.Pool); err != nil {
		return p, false, err
	}
	p.letter, due, err = o.write(ctx, on, p.place, p.to, p.entry)
	return p, due, err
}

// retryAt comes quickly at first, since a warning is worth little later, and then every 5 minutes.
func retryAt(attempt int) time.Time {
	return time.Now().Add(min(time.Duration(attempt*attempt)*2*time.Second, 5*time.Minute))
}
