package audit

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"example.com/leasebook/internal/timeline"
)

// Sentence says what happened, for the log.
func (e Entry) Sentence(clock timeline.Clock) string { return e.fill(wordings[e.Type].log, clock) }

// Notice says what happened, to those who are told.
func (e Entry) Notice(clock timeline.Clock) string {
	w := wordings[e.Type]
	return e.fill(cmp.Or(w.staff, w.person), clock)
}

var placeholder = regexp.MustCompile(`\[([^{\]]*)\{(\w+)\}([^\]]*)\]|\{(\w+)\}`)

// fill writes times as they read on the entry's own day, which is shown beside the sentence.
func (e Entry) fill(sentence string, clock timeline.Clock) string {
	clock.Now = e.At
	return placeholder.ReplaceAllStringFunc(sentence, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		value := e.value(parts[2]+parts[4], clock)
		if value == "" {
			return ""
		}
		return parts[1] + value + parts[3]
	})
}

func (e Entry) value(name string, clock timeline.Clock) string {
	switch d := e.Details; name {
	case "person":
		return e.Person.Name
	case "other":
		return when(e.Actor.ID != e.Person.ID, e.Person.Name)
	case "actor":
		return cmp.Or(e.Actor.Name, when(d.Agent, "The agent"), "Leasebook")
	case "instrument":
		return e.InstrumentName
	case "start":
		return clock.When(d.Start)
	case "until":
		return clock.When(d.Until)
	case "expiry":
		return when(!d.End.IsZero(), clock.When(d.End))
	case "target":
		return when(!strings.HasSuffix(d.Action, " step"), "the lease")
	case "date":
		return when(!d.Until.IsZero(), clock.Date(d.Until.Add(-1)))
	case "span":
		return clock.Between(timeline.Span{Start: d.Start, End: d.End})
	case "sample":
		return d.Sample
	case "unattended":
		return when(d.Unattended, "unattended")
	case "reason":
		return d.Reason
	case "note":
		return d.Note
	case "action":
		return d.Action
	case "step":
		return strconv.Itoa(d.Step)
	case "name":
		return d.Name
	case "cause":
		return d.Cause
	case "answers":
		parts := make([]string, len(d.Answers))
		for i, a := range d.Answers {
			parts[i] = a.Question + " “" + a.Answer + "”"
		}
		return strings.Join(parts, " · ")
	case "changes":
		return d.Changes.String()
	}
	return "{" + name + "}"
}

func when(wanted bool, text string) string {
	if wanted {
		return text
	}
	return ""
}

func (c Changes) String() string {
	parts := make([]string, len(c))
	for i, change := range c {
		parts[i] = fmt.Sprintf("%s from “%s” to “%s”", change.Field, change.From, change.To)
	}
	return strings.Join(parts, ", ")
}

// Path returns the page on which whoever is told of the entry can act on it.
func (e Entry) Path() string {
	switch {
	case e.Details.Charge != "":
		return "/charges/" + string(e.Details.Charge)
	case e.Type == MemberRemoved:
		return "/projects"
	case e.Details.Project != "":
		return "/projects/" + string(e.Details.Project)
	case e.Type == NewcomerWaiting, e.TellsStaff() && e.Instrument == "":
		return "/admin/people"
	case e.TellsStaff():
		return "/floor"
	case e.Lease != "":
		return "/leases/" + string(e.Lease)
	case e.Details.Reservation != "" && e.Type != ReservationReady:
		return "/reservations/" + string(e.Details.Reservation)
	case e.Type == UseRepriced:
		return "/"
	case e.Instrument != "":
		return "/instruments/" + string(e.Instrument)
	}
	return "/account"
}
