package handover

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// Want is a request to be put on a waitlist.
type Want struct {
	Part
	// With is the other parts of a bundle, which waits for all of its time or none.
	With []Part
	// Length is the least that is of use, or zero for half of the span. A bundle has none.
	Length   time.Duration
	AutoBook bool

	// Note and Split are for the reservation. A nil Split is resolved when that is made.
	Note  string
	Split billing.Split
	// For is whom staff put on the waitlist, or "" for the caller.
	For id.Person
}

func (w Want) listParts() []Part { return append([]Part{w.Part}, w.With...) }

// JoinWaitlist puts a person in line for time in a span, or for a bundle, and returns the entry of the
// request's first part. If enough is free, it is held at once. If the person already waits for the same
// time, that entry takes the request's options and keeps its position.
func (d *Desk) JoinWaitlist(ctx context.Context, actor account.Caller, request Want) (Made[booking.Wait], error) {
	slugs, cover, err := checkParts(request.listParts())
	if err != nil {
		return Made[booking.Wait]{}, err
	}
	var violations refusal.Violations
	request.Note = violations.Note("note", request.Note)
	if request.Length < 0 {
		violations.Add("length", "The length cannot be negative.")
	} else if request.Length > 0 && len(request.With) > 0 {
		violations.Add("length", "A bundle waits for all of its time, so it takes no length.")
	}
	if err := violations.Err(refusal.Invalid); err != nil {
		return Made[booking.Wait]{}, err
	}
	ownerID := cmp.Or(request.For, actor.ID)
	if ownerID != actor.ID {
		if err := mustRunAll(actor.Person, slugs); err != nil {
			return Made[booking.Wait]{}, err
		}
	}
	sc := scope{instruments: slugs, person: ownerID, whole: true, ledger: cover}
	return change(ctx, d, actor, sc, func(r *round) (Made[booking.Wait], error) {
		return r.joinWaitlist(actor.Who(), request)
	})
}

func (r *round) joinWaitlist(actor id.Who, request Want) (Made[booking.Wait], error) {
	parts := request.listParts()
	for _, part := range parts {
		if err := r.mayWait(r.on(part.Instrument)); err != nil {
			return Made[booking.Wait]{}, err
		}
		if err := r.validateWaitlistSplit(request.Split, part.Start); err != nil {
			return Made[booking.Wait]{}, err
		}
	}
	split, err := encodeSplit(request.Split)
	if err != nil {
		return Made[booking.Wait]{}, err
	}
	options := booking.Wait{Length: request.Length, AutoBook: request.AutoBook, Note: request.Note, Split: split}

	existing := r.findWaitlistEntries(parts)
	if existing == nil {
		err = r.addWaitlistEntries(actor, parts, options)
	} else {
		err = r.updateWaitlistEntries(actor, existing, options)
	}
	if err != nil {
		return Made[booking.Wait]{}, err
	}
	r.remember(request.Split)
	r.settle()
	entries := r.findWaitlistEntries(parts)
	if len(entries) > 1 {
		r.grantBundleTurn(entries)
	}
	return Made[booking.Wait]{Value: *entries[0], Created: existing == nil}, nil
}

// validateWaitlistSplit refuses a split that the person cannot name. Budgets are checked on reserving.
func (r *round) validateWaitlistSplit(split billing.Split, start time.Time) error {
	if r.purse == nil || split == nil {
		return split.Check()
	}
	return r.purse.Allows(r.Clock, split, start)
}

// findWaitlistEntries returns the person's open entries for exactly parts, in that order, or nil.
func (r *round) findWaitlistEntries(parts []Part) []*booking.Wait {
	findEntry := func(part Part, bundleID id.Entry) *booking.Wait {
		return first(r.on(part.Instrument).Waits, func(w *booking.Wait) bool {
			return w.Open() && w.Person.ID == r.person.ID && w.Equal(part.Span) && w.Bundle.ID == bundleID
		})
	}
	for _, candidate := range r.on(parts[0].Instrument).Waits {
		if max(candidate.Bundle.PartCount, 1) != len(parts) {
			continue
		}
		entries := make([]*booking.Wait, len(parts))
		for i, part := range parts {
			entries[i] = findEntry(part, candidate.Bundle.ID)
		}
		if !slices.Contains(entries, nil) {
			return entries
		}
	}
	return nil
}

// addWaitlistEntries adds one entry with options for each part.
func (r *round) addWaitlistEntries(actor id.Who, parts []Part, options booking.Wait) error {
	if len(parts) > 1 {
		if err := r.validateWaitlistBundle(parts); err != nil {
			return err
		}
		options.Bundle = newWaitBundle(parts)
	}
	for i, part := range parts {
		entry := options
		entry.Instrument = part.Instrument
		entry.Person = r.person.Who()
		entry.Span = part.Span
		if entry.IsBundled() {
			entry.Length = part.Length()
		}
		if i == 0 {
			entry.ID = entry.Bundle.ID
		}
		s := r.on(part.Instrument)
		joined, err := s.Join(s.Clock, s.Policy, entry, actor)
		if err != nil {
			return err
		}
		s.log(joined)
	}
	return nil
}

// updateWaitlistEntries applies options to entries. An entry keeps its split if options names none.
func (r *round) updateWaitlistEntries(actor id.Who, entries []*booking.Wait, options booking.Wait) error {
	// The database reformats JSON, so equal splits can differ as text.
	storedSplit := entries[0].Split
	if options.Split == "" || storedSplit != "" && slices.Equal(DecodeSplit(storedSplit), DecodeSplit(options.Split)) {
		options.Split = storedSplit
	}
	for _, entry := range entries {
		s := r.on(entry.Instrument)
		changed, err := s.UpdateOptions(s.Clock, s.Policy, entry, options, actor)
		if err != nil {
			return err
		}
		s.log(changed)
	}
	return nil
}

func encodeSplit(split billing.Split) (booking.EncodedSplit, error) {
	if split == nil {
		return "", nil
	}
	encoded, err := json.Marshal(split)
	if err != nil {
		return "", fmt.Errorf("encode split %v: %w", split, err)
	}
	return booking.EncodedSplit(encoded), nil
}

// DecodeSplit returns the split of a waitlist entry, or nil if it names none.
func DecodeSplit(encoded booking.EncodedSplit) billing.Split {
	var split billing.Split
	if err := json.Unmarshal([]byte(encoded), &split); err != nil {
		return nil
	}
	return split
}

// LeaveWaitlist ends the caller's entry, or lets staff remove somebody's with a reason. The other
// entries of its bundle end with it.
func (d *Desk) LeaveWaitlist(
	ctx context.Context, actor account.Caller, entryID id.Entry, reasonText string,
) (Removal, error) {
	target, err := booking.GetWait(ctx, d.pool, entryID)
	if err != nil {
		return Removal{}, err
	}
	return d.endWaitlistEntry(ctx, actor, target, "", reasonText)
}

// endWaitlistEntry is LeaveWaitlist for a stored entry. If holdID is set, the entry ends only if that
// is its open hold.
func (d *Desk) endWaitlistEntry(
	ctx context.Context, actor account.Caller, target booking.Wait, holdID id.Hold, reasonText string,
) (Removal, error) {
	reasonText, err := authorizeRemoval(actor.Person, target.Person.ID, target.Instrument, reasonText)
	if err != nil {
		return Removal{}, err
	}
	group, err := d.loadWaitGroup(ctx, target)
	if err != nil {
		return Removal{}, err
	}
	sc := group.buildScope()
	sc.also = group.queueReload
	return change(ctx, d, actor, sc, func(r *round) (Removal, error) {
		entry := group.getTarget(r)
		if !entry.Open() {
			return describeEndedWaitlistEntry(entry, actor.ID)
		}
		if holdID != "" && (entry.State != booking.Held || entry.LastHold != holdID) {
			return Removal{PriorEnd: AlreadyEnded, Owner: entry.Person}, nil
		}
		openEntries := group.listOpenEntries(r)
		if actor.ID == entry.Person.ID {
			if err := actor.RequireConfirmation(r.buildWaitlistLeaveImpact(openEntries)); err != nil {
				return Removal{}, err
			}
		}
		for _, open := range openEntries {
			s := r.on(open.Instrument)
			s.log(s.Leave(s.Clock, open, actor.Who(), reasonText))
		}
		return Removal{Owner: entry.Person}, nil
	})
}

// describeEndedWaitlistEntry returns the result of a request to end an entry that is not open.
func describeEndedWaitlistEntry(entry booking.Wait, actorID id.Person) (Removal, error) {
	removal := Removal{Owner: entry.Person}
	switch entry.State {
	case booking.Served:
		if actorID != entry.Person.ID {
			return Removal{}, newAlreadyReservedError(entry.Person)
		}
		removal.PriorEnd = AlreadyServed
	case booking.Left:
		removal.PriorEnd = AlreadyLeft
	case booking.Expired:
		removal.PriorEnd = AlreadyExpired
	default:
		removal.PriorEnd = AlreadyRemoved
	}
	return removal, nil
}

// waitGroup is a stored waitlist entry, the target of a command, with the other entries of its bundle.
type waitGroup struct {
	target booking.Wait
	// members includes target. Only their IDs, instruments, owner and spans are current, as those never change.
	members []booking.Wait
}

func (d *Desk) loadWaitGroup(ctx context.Context, target booking.Wait) (*waitGroup, error) {
	if !target.IsBundled() {
		return &waitGroup{target: target, members: []booking.Wait{target}}, nil
	}
	members, err := booking.ListBundleWaits(ctx, d.pool, target.Bundle.ID)
	return &waitGroup{target: target, members: members}, err
}

// buildScope returns a scope that locks all of the group's instruments.
func (g *waitGroup) buildScope() scope {
	sc := scope{whole: true}
	for _, member := range g.members {
		sc.instruments = append(sc.instruments, member.Instrument)
	}
	return sc
}

// buildReservingScope is buildScope for a command that may reserve the group's time for its owner.
func (g *waitGroup) buildReservingScope() scope {
	sc := g.buildScope()
	sc.person = g.target.Person.ID
	for _, member := range g.members {
		sc.ledger = sc.ledger.Cover(member.Span)
	}
	sc.also = func(b *postgres.Batch, l *loader) {
		loadAllowance(b, l)
		g.queueReload(b, l)
	}
	return sc
}

// queueReload reads the target again under the locks, because a state has only the open entries.
func (g *waitGroup) queueReload(b *postgres.Batch, _ *loader) {
	booking.LoadWait(b, g.target.ID, postgres.Set(&g.target))
}

// getTarget returns the target as it stands in r, whose scope must include queueReload.
func (g *waitGroup) getTarget(r *round) booking.Wait {
	entry := first(r.on(g.target.Instrument).Waits, func(w *booking.Wait) bool { return w.ID == g.target.ID })
	if entry == nil {
		return g.target
	}
	return *entry
}

func (g *waitGroup) listOpenEntries(r *round) []*booking.Wait {
	var entries []*booking.Wait
	for _, member := range g.members {
		if entry := r.on(member.Instrument).Wait(member.ID); entry != nil {
			entries = append(entries, entry)
		}
	}
	return entries
}
