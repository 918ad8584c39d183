package handover

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Reach is how much of a series a change applies to. It always takes in the rest of a bundle, and
// never an occurrence that has begun, was cancelled or is past.
type Reach string

// The reaches. An empty one is This.
const (
	This         Reach = "this"
	ThisAndLater Reach = "later"
	All          Reach = "all"
)

// Edit is a change to a reservation. Its zero fields change nothing.
type Edit struct {
	Start, End time.Time
	Note       *string
	Split      billing.Split
	Reach      Reach
	// Override is staff's reason to set the rules aside.
	Override string
	// IsForm says that the edit has every field of a form, including those that were not changed.
	IsForm bool
}

// Move changes a reservation, and those within the edit's reach.
func (d *Desk) Move(ctx context.Context, by account.Caller, which id.Reservation, edit Edit) (FamilyChange, error) {
	var no refusal.Violations
	if edit.Override = no.Note("override", edit.Override); edit.Note != nil {
		edit.Note = new(no.Note("note", *edit.Note))
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return FamilyChange{}, err
	}
	return d.onFamily(ctx, by, which, edit.Reach, func(r *round, family []*booking.Reservation) error {
		return r.move(by, family, edit)
	})
}

func (r *round) move(by account.Caller, family []*booking.Reservation, edit Edit) error {
	target := *family[0]
	if err := mayChange(by.Person, family, edit.Override != ""); err != nil {
		return err
	}
	if !target.Open() {
		return r.errEnded(&target)
	}
	if err := r.requireReservationVersion(by, &target, edit.Note == nil && edit.Split == nil); err != nil {
		return err
	}
	if edit.IsForm {
		edit = r.omitUnchanged(edit, &target)
	}
	to := timeline.Span{Start: cmp.Or(edit.Start, target.Start), End: cmp.Or(edit.End, target.End)}
	if r.Clock.Reached(target.Start) && to.Start.Equal(r.Clock.Floor(target.Start, r.on(target.Instrument).Policy.Slot)) {
		// The request names the slot whose used part trimUsedTime removed, as a retry does.
		to.Start = target.Start
	}
	uses := make([]fairuse.Use, len(family))
	for i, member := range family {
		span, err := r.follows(*member, family, to)
		if !span.Start.Equal(member.Start) && r.on(member.Instrument).isCheckedInEarly(member, by.ID) {
			if i == 0 {
				return refusal.New(refusal.Rule,
					"You have checked in to this reservation, so only its end can move until you finish the lease.")
			}
			span, err = member.Span, nil
		}
		if err = cmp.Or(err, booking.CheckSpan(span)); err != nil {
			return err
		}
		uses[i] = fairuse.Use{
			ID: member.ID, Instrument: member.Instrument, Person: member.Person.ID, Span: span,
			BookedAt: member.CreatedAt, IsContinuation: member.IsInterrupted,
		}
	}

	j := r.newJudge(func(s *State, c timeline.Claim) bool {
		return isHold(s, c) || c.Kind == timeline.Reservation &&
			slices.ContainsFunc(family, func(m *booking.Reservation) bool { return m.Instrument == s.Slug && m.Equal(c.Span) })
	})
	after := r.ledger.With(uses...)
	r.remember(edit.Split)
	var (
		against  verdict
		unfunded error
		moves    []reservationMove
	)
	for i, member := range family {
		if edit.Note != nil {
			member.Note = *edit.Note
		}
		before := *member
		s := r.on(member.Instrument)
		part := Part{Instrument: member.Instrument, Span: uses[i].Span}
		if !part.Start.Equal(before.Start) {
			part.Span = s.trimUsedTime(part.Span)
		}
		split := edit.Split
		if i > 0 && member.State == booking.CheckedIn {
			// The lease pays for a part that is in use.
			split = nil
		}
		fees := r.listFeeEffects(by.ID, member, part.Span)
		unfunded = cmp.Or(unfunded, r.refund(member, part, split, by.ID))
		if uses[i].Equal(before.Span) {
			j.take(part)
			continue
		}
		v := j.weigh(fairuse.Case{Use: uses[i], Old: before.Span, After: after})
		// The time that a member keeps is not judged, so another member could be moving into it.
		for _, earlier := range uses[:i] {
			if earlier.Instrument == s.Slug && earlier.Overlaps(part.Span) && len(v.clashes) == 0 {
				v.clashes.Add(r.Clock, "end", timeline.Never, "That would overlap the occurrence before it.")
			}
		}
		if before.State == booking.Pending && r.Clock.Reached(part.Start) {
			v.impossible.Add(r.Clock, "start", timeline.Never, "A reservation that awaits approval must start in the future.")
		}
		label := ""
		if len(family) > 1 {
			label = s.Name + ", " + r.Clock.Date(part.Start)
		}
		against.add(label, v)
		s.log(member.Move(r.Clock, by.Who(), part.Span))
		addsTime := len(booking.Added(part.Span, before.Span)) > 0
		if addsTime {
			j.place(s, member, by.Person, edit.Override, v)
		} else {
			j.take(part)
		}
		if before.State == booking.Pending {
			s.log(member.AwaitApproval(r.Clock, s.Policy))
		}
		if addsTime && before.IsBundleBroken && before.State != booking.CheckedIn && by.ID == before.Person.ID {
			fees = append(fees, r.endBundleWaiver(by.Person, before)...)
		}
		moves = append(moves, reservationMove{before: before, after: *member, fees: fees})
	}
	if err := cmp.Or(against.err(edit.Override), unfunded); err != nil {
		return err
	}
	if !by.NeedsImpact() {
		return nil
	}
	return by.RequireConfirmation(r.buildMoveImpact(by.Person, moves))
}

// follows returns where a member of a family goes when the first moves to a span. In a bundle, what
// ran together with it still does, what came after it follows its end, and the rest its start. Other
// occurrences change by as much on the wall clock. A part that has begun keeps its start.
func (r *round) follows(member booking.Reservation, family []*booking.Reservation, to timeline.Span) (timeline.Span, error) {
	target, model := family[0], family[0]
	if i := slices.IndexFunc(family, func(m *booking.Reservation) bool {
		return m.Bundle == target.Bundle && m.Instrument == member.Instrument
	}); i >= 0 {
		model = family[i]
	}
	start, end := to.Start.Sub(target.Start), to.End.Sub(target.End)
	if member.ID != model.ID {
		start, end = r.Clock.Wall(to.Start).Sub(r.Clock.Wall(target.Start)), r.Clock.Wall(to.End).Sub(r.Clock.Wall(target.End))
	}
	switch {
	case member.ID == target.ID:
		return to, nil
	case model.Equal(target.Span):
	case model.Start.Before(target.End):
		end = start
	default:
		start = end
	}
	if start == 0 && end == 0 || start != 0 && r.Clock.Reached(member.Start) {
		return member.Span, nil
	}
	if member.ID == model.ID {
		return timeline.Span{Start: member.Start.Add(start), End: member.End.Add(end)}, nil
	}
	moved := r.Clock.Slide(member.Span, start, end)
	// Slide chooses the first of a repeated hour, which must not move an end that does not change.
	if start == 0 {
		moved.Start = member.Start
	}
	if end == 0 {
		moved.End = member.End
	}
	return moved.Span, moved.Refusal
}

// Cancel cancels a reservation. Staff who cancel somebody else's can say why. One that is cancelled
// already is no error, and does not count as changed.
func (d *Desk) Cancel(
	ctx context.Context, by account.Caller, which id.Reservation, reach Reach, why string,
) (FamilyChange, error) {
	var no refusal.Violations
	if why = no.Note("reason", why); len(no) > 0 {
		return FamilyChange{}, no.Err(refusal.Invalid)
	}
	return d.onFamily(ctx, by, which, reach, func(r *round, family []*booking.Reservation) error {
		return r.cancel(by, family, why)
	})
}

func (r *round) cancel(by account.Caller, family []*booking.Reservation, why string) error {
	// The staff of one instrument can turn down a bundle, which is all or nothing.
	if err := mayChange(by.Person, family[:1], false); err != nil {
		return err
	}
	switch target := family[0]; {
	case target.State == booking.CheckedIn:
		return refusal.New(refusal.Rule, "This reservation is in use. Finishing the lease frees the rest of it.")
	case r.on(target.Instrument).isCheckedInEarly(target, by.ID):
		return refusal.New(refusal.Rule, "You have checked in to this reservation. Finish the lease, and then cancel it.")
	case !target.Open() && target.State != booking.Cancelled:
		return r.errEnded(target)
	}
	cancelled := slices.DeleteFunc(slices.Clone(family), func(member *booking.Reservation) bool {
		isInUse := member.State == booking.CheckedIn || r.on(member.Instrument).isCheckedInEarly(member, by.ID)
		return !member.Open() || isInUse
	})
	if by.NeedsImpact() {
		if err := by.RequireConfirmation(r.buildCancelImpact(by.Person, cancelled)); err != nil {
			return err
		}
	}
	for _, member := range cancelled {
		s := r.on(member.Instrument)
		cause := booking.ByStaff
		if by.ID == member.Person.ID {
			cause = r.getOwnerCancellationCause(member)
		}
		s.log(member.Cancel(r.Clock, by.Who(), cause, why))
	}
	return nil
}

// Approve lets staff make pending reservations firm, on the instruments that they run.
func (d *Desk) Approve(ctx context.Context, by account.Caller, which id.Reservation, reach Reach) (FamilyChange, error) {
	return d.onFamily(ctx, by, which, reach, func(r *round, family []*booking.Reservation) error {
		if err := r.requireAnswerable(by, family[0]); err != nil {
			return err
		}
		for _, member := range family {
			if by.IsStaffOf(member.Instrument) {
				r.on(member.Instrument).log(member.Approve(r.Clock, by.Who()))
			}
		}
		return nil
	})
}

// errEnded refuses a command on a reservation that has ended, and says how it ended.
func (r *round) errEnded(ended *booking.Reservation) error {
	format := "This reservation ended at %s, and cannot be changed."
	switch {
	case ended.IsDeclined():
		format = "This reservation was declined at %s, and cannot be changed."
	case ended.Cause == booking.ByOwner:
		format = "This reservation was cancelled by its owner at %s, and cannot be changed."
	case ended.Cause == booking.ByStaff:
		format = "This reservation was cancelled by staff at %s, and cannot be changed."
	case ended.Cause == booking.Unanswered:
		format = "This reservation was not approved by its deadline at %s, and cannot be changed."
	case ended.State == booking.Cancelled:
		format = "This reservation was cancelled at %s, and cannot be changed."
	case ended.State == booking.NoShow:
		format = "This reservation became a no-show at %s, and cannot be changed."
	}
	return refusal.New(refusal.Rule, format, r.Clock.When(ended.EndedAt))
}

// mayChange refuses anyone but the owner and staff, and the owner too if it takes staff.
func mayChange(by account.Person, family []*booking.Reservation, takesStaff bool) error {
	for _, member := range family {
		if !by.IsStaffOf(member.Instrument) && (takesStaff || member.Person.ID != by.ID) {
			return refusal.New(refusal.Forbidden, "Only staff can override the rules, or change somebody else’s reservation.")
		}
	}
	return nil
}

// familyScope returns the scope of a reservation with its bundle and series. Its owner and its
// instruments never change, so they can be looked up before the locks are taken.
func (d *Desk) familyScope(ctx context.Context, which id.Reservation) (scope, error) {
	family, err := booking.Family(ctx, d.pool, which)
	if err != nil {
		return scope{}, err
	}
	sc := scope{person: family[0].Person.ID, whole: true, ledger: timeline.Span{Start: d.present().Start, End: timeline.Never}}
	for _, member := range family {
		if !slices.Contains(sc.instruments, member.Instrument) {
			sc.instruments = append(sc.instruments, member.Instrument)
		}
	}
	sc.also = func(b *postgres.Batch, l *loader) {
		booking.LoadEnded(b, which, l.addReservation)
		loadAllowance(b, l)
	}
	return sc, nil
}

// familyCommand changes the members of a family, of which the first is the target.
type familyCommand func(r *round, family []*booking.Reservation) error

// onFamily runs a command on a reservation and those that a reach takes in, and answers with them.
func (d *Desk) onFamily(
	ctx context.Context, by account.Caller, which id.Reservation, reach Reach, command familyCommand,
) (FamilyChange, error) {
	if !slices.Contains([]Reach{"", This, ThisAndLater, All}, reach) {
		return FamilyChange{}, refusal.Field(refusal.Invalid, "reach", "The reach must be this, later or all.")
	}
	sc, err := d.familyScope(ctx, which)
	if err != nil {
		return FamilyChange{}, err
	}
	return change(ctx, d, by, sc, func(r *round) (FamilyChange, error) {
		family := r.family(r.reservation(sc.instruments[0], which), reach)
		return r.applyToFamily(Eyes{Viewer: by.Person, HideNames: r.HideNames}, family, command)
	})
}

// family returns a reservation and, after it and in order, the open ones that a reach takes in.
func (r *round) family(target *booking.Reservation, reach Reach) []*booking.Reservation {
	// An occurrence that is a bundle is placed in time by its part on the target's instrument.
	reached := map[id.Reservation]bool{cmp.Or(target.Bundle, target.ID): true}
	for _, o := range r.on(target.Instrument).Reservations {
		if target.Series != "" && o.Series == target.Series && !r.Clock.Reached(o.Start) && (reach == All || reach == ThisAndLater && o.Start.After(target.Start)) {
			reached[cmp.Or(o.Bundle, o.ID)] = true
		}
	}
	var others []*booking.Reservation
	for _, s := range r.states {
		for i := range s.Reservations {
			if o := &s.Reservations[i]; o != target && o.Open() && reached[cmp.Or(o.Bundle, o.ID)] {
				others = append(others, o)
			}
		}
	}
	slices.SortStableFunc(others, func(a, b *booking.Reservation) int { return a.Start.Compare(b.Start) })
	return append([]*booking.Reservation{target}, others...)
}

// CancelBrokenBundles cancels what is left of bundles of which one part was never approved. It is a
// job, and not part of settling, because it needs the other instruments' locks.
func (d *Desk) CancelBrokenBundles(ctx context.Context) error {
	left, err := booking.LeftOfUnanswered(ctx, d.pool)
	for _, which := range left {
		const reason = "Another part of the bundle was not approved in time."
		_, cancelErr := d.Cancel(ctx, account.Caller{Person: account.Operator}, which, This, reason)
		err = errors.Join(err, cancelErr)
	}
	return err
}
