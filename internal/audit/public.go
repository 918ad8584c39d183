package audit

import "example.com/leasebook/internal/id"

// Public returns the entry with no more in it than researchers may see of one another: no sample,
// note, reason, token or setting, and no names if those are hidden. It keeps only the details that it
// knows to be harmless.
func (e Entry) Public(hideNames bool) Entry {
	const withheld = "(withheld)"
	d := e.Details
	e.Details = Details{
		Renewal: d.Renewal, Unattended: d.Unattended, Cause: d.Cause, Action: d.Action, Step: d.Step, Agent: d.Agent, ExitCode: d.ExitCode,
		Reservation: d.Reservation, Start: d.Start, End: d.End, Until: d.Until, Name: when(d.Name != "", withheld), Reason: when(d.Reason != "", withheld),
	}
	if d.Step > 0 || e.Type == RuleSaved || e.Type == RuleRemoved || e.Type == WebhookTested {
		e.Details.Name = d.Name
	}
	switch e.Type {
	case OutageAdded, OutageRemoved, OutageOver, OutOfService, ServiceStopped, ProblemReported:
		// These are shown to everyone.
		e.Details.Reason, e.Details.Note = d.Reason, d.Note
	default:
	}
	for _, change := range d.Changes {
		e.Details.Changes = append(e.Details.Changes, Change{Field: change.Field, From: withheld, To: withheld})
	}
	for _, who := range []*id.Who{&e.Person, &e.Actor} {
		if hideNames && who.ID != "" {
			*who = id.Who{Name: "Someone"}
		}
	}
	return e
}
