package notify

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/recovery"
)

// letter is what one mail or push says. It has one link, to a page: following it changes nothing.
type letter struct {
	ID, Subject, Text string
	Action, Path      string
	// Optional is true of mail that can be turned off.
	Optional bool
}

// headline is a notice's subject, which the instrument's name follows, and the label of its link.
type headline struct{ subject, action string }

var headlines = map[audit.Type]headline{
	audit.LeaseWarned:            {"Your lease is about to expire", "Renew or finish"},
	audit.LeaseLapsed:            {"Your lease has lapsed", "See what happened"},
	audit.LeaseNoticeGiven:       {"Staff are about to end your lease", "Open the lease"},
	audit.LeaseNoticeWithdrawn:   {"Your lease goes on after all", "Open the lease"},
	audit.LeaseForceReleased:     {"Staff ended your lease", "See what happened"},
	audit.StepDone:               {"About your sample", "See what happened"},
	audit.SampleNoteAdded:        {"About your sample", "See what happened"},
	audit.QuestionsOwed:          {"A few questions about your lease", "Answer them"},
	audit.OfferMade:              {"It is your turn", "Accept or decline"},
	audit.WaitlistTurn:           {"The time that you wanted is free", "Accept or decline"},
	audit.ReservationReminder:    {"Your reservation is coming up", "Change or cancel it"},
	audit.ReservationReady:       {"Check in now", "Check in"},
	audit.ReservationNoShow:      {"You missed your reservation", "Open the reservation"},
	audit.ReservationCancelled:   {"Your reservation is cancelled", "Open the reservation"},
	audit.ReservationApproved:    {"Your reservation is approved", "Open the reservation"},
	audit.QualificationExpiring:  {"Your qualification is running out", "Open the instrument"},
	audit.StepWaiting:            {"A recovery needs staff", "Open the floor"},
	audit.RecoveryFailed:         {"A recovery has failed", "Open the floor"},
	audit.ApprovalAsked:          {"A reservation awaits approval", "Approve or decline"},
	audit.InterlockFault:         {"An interlock has failed", "Open the floor"},
	audit.ReservationUndelivered: {"The instrument was not ready for you", "Open the reservation"},
}

// write returns the letter for an entry, and whether it is still to be sent.
func (o *Office) write(
	ctx context.Context, channel Channel, place facility.Facility, to account.Person, e audit.Entry,
) (l letter, due bool, err error) {
	l.ID = fmt.Sprintf("%d.%s", e.ID, to.ID)
	if topicOf(e) == "" {
		return o.writeLink(ctx, place, to, e, l)
	}
	if e.Instrument != "" {
		view, err := o.Desk.Look(ctx, account.Operator, handover.Sight{Instruments: []id.Instrument{e.Instrument}, Whole: true})
		if err != nil || !stillTrue(e, view.States[0]) {
			return l, false, err
		}
	}

	e = handover.Eyes{Viewer: to, HideNames: place.HideNames}.Entry(e)
	if channel == Push {
		e = redactSample(e)
	}
	h := headlines[e.Type]
	l.Text, l.Action, l.Path, l.Optional = e.Notice(place.Clock), cmp.Or(h.action, "Open Leasebook"), e.Path(), true
	if l.Subject, _, _ = strings.Cut(l.Text, ": "); h.subject != "" {
		l.Subject = h.subject + ": " + e.InstrumentName
	}
	if place.Clock.Date(e.At) != place.Clock.Date(place.Clock.Now) {
		l.Text = "On " + place.Clock.Date(e.At) + ": " + l.Text
	}

	switch e.Type {
	case audit.MessageSent:
		l.Subject, l.Text = e.InstrumentName+": "+e.Details.Name, e.Details.Note+"\n\n"+e.Actor.Name
	case audit.LeaseLapsed, audit.LeaseForceReleased:
		if channel == Push {
			break
		}
		after, err := recovery.After(ctx, o.Pool, e.Lease)
		if err != nil {
			return l, false, err
		}
		for _, r := range after {
			l.Text += "\n\nWhere your sample is: " + r.Whereabouts()
		}
	default:
	}
	return l, true, nil
}

// redactSample removes a sample's name, and the note of where it went, because a push is shown on the
// lock screen.
func redactSample(entry audit.Entry) audit.Entry {
	entry.Details.Sample = ""
	if strings.HasPrefix(string(entry.Type), "recovery.") {
		entry.Details.Note = ""
	}
	return entry
}

func (o *Office) writeLink(ctx context.Context, place facility.Facility, to account.Person, e audit.Entry, l letter) (letter, bool, error) {
	if to.SingleSignOn && e.Type == audit.PersonAdded {
		return l, false, nil
	}
	link, err := o.Directory.MailedLink(ctx, to, e.Type == audit.ResetRequested)
	l.Path, l.Action = string(link), "Set your password"
	switch {
	case e.Type == audit.ResetRequested:
		l.Subject, l.Text = "Set a new password", "Somebody asked for a link that sets your password. If that was not you, ignore this: nothing has changed."
	case to.HasPassword || to.SingleSignOn:
		l.Subject, l.Text = "Set a new password", "An admin has made you a link that sets a new password."
	default:
		l.Subject, l.Text = "You are invited to "+place.Name, "You have an account at "+place.Name+", where you can book and use its instruments."
	}
	l.Text += " The link works once."
	return l, link != "", err
}

// stillTrue reports whether what an entry asks somebody to do can still be done. Entries that only
// report the past are always true.
func stillTrue(e audit.Entry, s *handover.State) bool {
	d, l := e.Details, s.Lease()
	reservation := func(state booking.State) bool {
		return slices.ContainsFunc(s.Reservations, func(r booking.Reservation) bool {
			return r.ID == d.Reservation && r.State == state && r.Start.Equal(d.Start)
		})
	}
	step := func(state recovery.StepState) bool {
		r := s.Recovery()
		return r != nil && r.Lease == e.Lease && r.Current().Number == d.Step && r.Current().State == state
	}
	switch e.Type {
	case audit.LeaseWarned:
		return l != nil && l.ID == e.Lease && l.ExpiresAt.Equal(d.Until)
	case audit.LeaseNoticeGiven:
		return l != nil && l.ID == e.Lease && l.Force.At.Equal(d.Until)
	case audit.LeaseNoticeWithdrawn:
		return l != nil && l.ID == e.Lease && !l.UnderNotice()
	case audit.OfferMade:
		offer := s.Queue.Offered()
		return offer != nil && offer.Person.ID == e.Person.ID && offer.Offer.End.Equal(d.Until)
	case audit.WaitlistTurn:
		return s.Hold(func(h booking.Hold) bool { return h.Person.ID == e.Person.ID && h.Due().Equal(d.Until) }) != nil
	case audit.ReservationReminder, audit.ReservationReady:
		return reservation(booking.Booked)
	case audit.ApprovalAsked:
		return reservation(booking.Pending)
	case audit.StepWaiting:
		return step(recovery.Pending)
	case audit.RecoveryFailed:
		return step(recovery.Failed)
	case audit.InterlockFault:
		return s.Relay == instrument.RelayFault
	case audit.StepDone:
		// With no note it says nothing of where the sample is.
		return d.Note != ""
	default:
		return true
	}
}
