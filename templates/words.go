package templates

import (
	"context"
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/a-h/templ"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/booking"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/lease"
	"example.com/leasebook/internal/timeline"
)

// look is how a state is shown: never by colour alone.
type look struct{ tone, symbol, label string }

var (
	statusLooks = map[handover.Status]look{
		handover.Free:         {"free", "circle-check", "Free"},
		handover.Offered:      {"offered", "hand", "Offered"},
		handover.Reserved:     {"reserved", "calendar-check", "Reserved"},
		handover.Leased:       {"leased", "circle-dot", "In use"},
		handover.Recovering:   {"recovering", "refresh-cw", "Recovering"},
		handover.Blocked:      {"blocked", "octagon-alert", "Blocked"},
		handover.OutOfService: {"out_of_service", "wrench", "Out of service"},
	}
	leaseLooks = map[lease.State]look{
		lease.Active:        {"leased", "circle-dot", "Running"},
		lease.Released:      {"quiet", "check", "Finished"},
		lease.Lapsed:        {"warn", "hourglass", "Lapsed"},
		lease.ForceReleased: {"bad", "ban", "Force-released"},
	}
	reservationLooks = map[booking.State]look{
		booking.Pending:     {"pending", "hourglass", "Awaits approval"},
		booking.Booked:      {"reserved", "calendar-check", "Reserved"},
		booking.CheckedIn:   {"leased", "circle-dot", "Checked in"},
		booking.Completed:   {"quiet", "check", "Used"},
		booking.Cancelled:   {"quiet", "x", "Cancelled"},
		booking.NoShow:      {"warn", "hourglass", "No-show"},
		booking.Undelivered: {"quiet", "wrench", "Not delivered"},
	}
	kindNames = map[timeline.Kind]string{
		timeline.Lease: "Lease", timeline.Reservation: "Reserved", timeline.Offer: "Offered", timeline.Hold: "Held",
		timeline.Outage: "Outage", timeline.Turn: "Expected turn", timeline.Closed: "Closed",
	}
)

// standing returns an instrument's state, and who has it until when.
func standing(ctx context.Context, s *handover.State) (look, string) {
	c, me := s.Clock, viewer(ctx).ID
	status := s.Status()
	shown := statusLooks[status]
	switch l, r := s.Lease(), s.Recovery(); {
	case s.Retired:
		return look{"quiet", "ban", "Retired"}, ""
	case s.OutReason != "":
		return shown, s.OutReason
	case status == handover.OutOfService:
		return shown, "Until " + c.When(s.Outage().End) + ": " + s.Outage().Reason
	case l != nil && l.InGrace(c):
		return shown, name(ctx, l.Holder) + ", in grace until " + c.When(l.EndsBy())
	case l != nil:
		return shown, name(ctx, l.Holder) + ", until " + c.When(l.UsedUntil())
	case r != nil && r.ForAgent() != nil:
		return shown, "Under way: " + r.Current().Name
	case r != nil && r.Blocking():
		return shown, "Waiting for staff: " + r.Current().Name
	case s.Relay == instrument.RelayFault:
		return shown, "The interlock does not answer"
	case s.Relay.Withholds():
		return shown, "The interlock is switching off"
	case status == handover.Recovering:
		return shown, "Turnaround until " + c.When(s.RestUntil)
	case s.Reservation() != nil:
		return shown, name(ctx, s.Reservation().Person) + ", until " + c.When(s.Reservation().End)
	case status == handover.Reserved:
		return shown, name(ctx, s.CurrentHold().Person) + ", deciding until " + c.When(s.CurrentHold().Due())
	case status == handover.Offered:
		return shown, name(ctx, s.Queue.Offered().Person) + ", until " + c.When(s.Queue.Offered().Offer.End)
	}

	day := timeline.From(c.Now, timeline.Day)
	closed := s.Closed(me, day)
	if len(closed) > 0 && closed[0].Contains(c.Now) {
		return look{"closed", "moon", "Closed"}, reopening(s, me, day)
	}
	next := s.Calendar().NextStart(c.Now, func(timeline.Claim) bool { return true })
	if len(closed) > 0 {
		next = timeline.Earliest(next, closed[0].Start)
	}
	if day.Contains(next) {
		return shown, "Until " + c.When(next)
	}
	return shown, "For the next 24 h"
}

// reopening names free time only within a day, which is all of the calendar that a state is sure to know.
func reopening(s *handover.State, me id.Person, day timeline.Span) string {
	fortnight := timeline.From(day.Start, 14*timeline.Day)
	if free := s.Calendar().Gaps(me, fortnight); len(free) > 0 && day.Contains(free[0].Start) {
		return "Next free " + s.Clock.When(free[0].Start)
	}
	if opens := s.Closed(me, fortnight)[0].End; fortnight.Contains(opens) {
		return "Opens " + s.Clock.When(opens)
	}
	return ""
}

// name says "You" to the viewer.
func name(ctx context.Context, who id.Who) string {
	if who.ID == viewer(ctx).ID {
		return "You"
	}
	return who.String()
}

func entryTone(e audit.Entry) string {
	switch e.Type {
	case audit.LeaseStarted, audit.LeaseRenewed:
		return "leased"
	case audit.LeaseWarned, audit.LeaseNoticeGiven, audit.StepWaiting, audit.StepRetried, audit.StepSkipped, audit.ReservationNoShow:
		return "warn"
	case audit.LeaseLapsed, audit.LeaseForceReleased, audit.RecoveryFailed, audit.TokenRefused, audit.InterlockFault, audit.AgentOffline:
		return "bad"
	case audit.StepDone, audit.RecoveryCompleted:
		return "good"
	case audit.OfferMade, audit.WaitlistTurn:
		return "offered"
	default:
		return "quiet"
	}
}

// The addresses of things.
func InstrumentURL(slug id.Instrument) string    { return "/instruments/" + string(slug) }
func LeaseURL(which id.Lease) string             { return "/leases/" + string(which) }
func ReservationURL(which id.Reservation) string { return "/reservations/" + string(which) }

// reserveURL returns the address of the booking form, filled in with parts.
func reserveURL(c timeline.Clock, parts ...handover.Part) string {
	query := url.Values{"instrument": {string(parts[0].Instrument)}}
	for name, t := range map[string]time.Time{"start": parts[0].Start, "end": parts[0].End} {
		typed := Type(c, t)
		query.Set(name+"_date", typed.Date)
		if query.Set(name+"_time", typed.Time); typed.Which != "" {
			query.Set(name+"_which", typed.Which)
		}
	}
	for i, part := range parts[1:] {
		when := "together"
		if part.Start.After(parts[0].Start) {
			when = "after"
		} else if part.Start.Before(parts[0].Start) {
			when = "before"
		}
		row := fmt.Sprintf("with[%d].", i)
		query.Set(row+"instrument", string(part.Instrument))
		query.Set(row+"when", when)
		query.Set(row+"length", timeline.Length(part.Length()))
	}
	return "/reserve?" + query.Encode()
}

func title(ctx context.Context, view View) string { return view.Title + " · " + page(ctx).Name }

// zoneName names a zone by its city or, if it has none, by its offset.
func zoneName(c timeline.Clock) string {
	zone := c.Zone.String()
	if !strings.Contains(zone, "/") || strings.HasPrefix(zone, "Etc/") {
		return "in UTC" + strings.TrimSuffix(c.Now.In(c.Zone).Format("Z07:00"), "Z")
	}
	return strings.ReplaceAll(zone[strings.LastIndexByte(zone, '/')+1:], "_", " ") + " time"
}

func millis(t time.Time) string { return strconv.FormatInt(t.UnixMilli(), 10) }

// remaining writes the time left as clock.js does.
func remaining(ctx context.Context, to time.Time) string {
	s := int(max(0, to.Sub(clock(ctx).Now)+time.Second-1) / time.Second)
	if s >= 3600 {
		return fmt.Sprintf("%d:%02d:%02d", s/3600, s/60%60, s%60)
	}
	return fmt.Sprintf("%d:%02d", s/60, s%60)
}

// counted writes a number of things.
func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return strconv.Itoa(n) + " " + many
}

// joined puts a dot between the parts that are not empty.
func joined(parts ...string) string {
	var kept []string
	for _, part := range parts {
		if part != "" {
			kept = append(kept, part)
		}
	}
	return strings.Join(kept, " · ")
}

func capital[T ~string](word T) string {
	if word == "" {
		return ""
	}
	return strings.ToUpper(string(word[:1])) + string(word[1:])
}

func current(is bool) templ.Attributes {
	if is {
		return templ.Attributes{"aria-current": "page"}
	}
	return nil
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func text[T ~string](value T) string { return string(value) }

// named offers a word as a choice.
func named[T ~string](value T) option { return option{string(value), capital(value)} }

// ClaimTone returns the classes that colour a claim for a viewer.
func ClaimTone(claim timeline.Claim, me id.Person) string {
	if claim.Person.ID == me {
		return string(claim.Kind) + " mine"
	}
	return string(claim.Kind)
}

func categoryFeed(category string) string { return url.Values{"category": {category}}.Encode() }

// mark flags an instrument's name where there is no room for a badge.
func mark(s *handover.State) string {
	switch {
	case s.OutReason != "":
		return " (out of service)"
	case len(s.Problems) > 0:
		return " (problem)"
	}
	return ""
}

func describeWait(c timeline.Clock, w booking.Wait) string {
	text := timeline.Length(w.Length) + " or more in " + c.Between(w.Span)
	if w.IsBundled() {
		text = fmt.Sprintf("All of %s · in a bundle of %d", c.Between(w.Span), w.Bundle.PartCount)
	}
	switch {
	case w.State == booking.Held:
		return text + " · has the turn"
	case w.AutoBook:
		return text + " · reserves by itself"
	}
	return text
}
