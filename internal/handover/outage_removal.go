package handover

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/outage"
	"example.com/leasebook/internal/timeline"
)

// formatOutageReason returns the reason that is given to the owners of displaced claims.
func formatOutageReason(o outage.Outage) string { return "Outage: " + o.Reason }

// restoreCurrentUse undoes what outages that were removed before their start did to the running lease
// and its reservation, up to the first claim that has taken the time since.
func (s *State) restoreCurrentUse(actor id.Who, removed []outage.Outage) {
	if len(removed) == 0 {
		return
	}
	s.restoreReservationEnd(actor)
	l := s.Lease()
	if l == nil || !l.UnderNotice() {
		return
	}
	for _, o := range removed {
		if l.Force.At.Equal(o.Start) && l.Force.Reason == formatOutageReason(o) {
			s.withdrawOutageNotice(actor, l)
			return
		}
	}
}

// buildClaimCalendar returns the calendar without opening hours, which do not limit time that was
// already granted.
func (s *State) buildClaimCalendar() timeline.Calendar {
	calendar := s.Calendar()
	calendar.Closed = nil
	return calendar
}

func (s *State) restoreReservationEnd(actor id.Who) {
	for index := range s.Reservations {
		reservation := &s.Reservations[index]
		if !reservation.Open() || reservation.EndBeforeOutage.IsZero() {
			continue
		}
		calendar := s.buildClaimCalendar()
		freeUntil, _ := calendar.Room(reservation.Person.ID, reservation.End)
		// Room ignores the owner's own reservations and holds, which this one must not overlap either.
		nextStart := calendar.NextStart(reservation.End, func(timeline.Claim) bool { return true })
		s.log(reservation.RestoreEnd(s.Clock, actor, timeline.Earliest(freeUntil, nextStart)))
	}
}

// withdrawOutageNotice lets l run on, until any notice that the outage had replaced. If another claim
// now starts before that and before l expires, it postpones the force-release to that claim.
func (s *State) withdrawOutageNotice(actor id.Who, l *lease.Lease) {
	room := s.room(s.buildClaimCalendar(), l.Holder.ID)
	withoutNotice := *l
	entries, err := withoutNotice.WithdrawNotice(s.Clock, actor, room)
	notice := s.staffNotice
	switch {
	case err == nil && notice.At.IsZero():
		*l = withoutNotice
		s.log(entries)
		return
	case err != nil && (notice.At.IsZero() || room.Until.Before(notice.At)):
		notice = lease.Force{At: room.Until, By: actor, Reason: s.formatNextClaimReason(room.Until)}
	}
	if notice.At.After(l.Force.At) {
		l.Force = lease.Force{}
		s.log(l.ForceRelease(s.Clock, notice.By, notice.Reason, notice.At.Sub(s.Clock.Now)))
	}
}

// formatNextClaimReason returns the reason to force-release a lease for the claim that begins at start.
func (s *State) formatNextClaimReason(start time.Time) string {
	if next := first(s.Outages, func(o *outage.Outage) bool { return o.Open() && o.Start.Equal(start) }); next != nil {
		return formatOutageReason(*next)
	}
	return "The outage was removed, but the time after this has been taken since."
}
