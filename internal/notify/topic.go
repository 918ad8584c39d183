package notify

import (
	"strings"

	"example.com/leasebook/internal/audit"
)

// Topic is a kind of notice that a person can turn off on each channel. It stays in their inbox.
type Topic string

// The topics.
const (
	Leases       Topic = "leases"
	Turns        Topic = "turns"
	Reservations Topic = "reservations"
	Reminders    Topic = "reminders"
	Other        Topic = "other"
	Floor        Topic = "floor"
)

// Topics lists the topics.
var Topics = []Topic{Leases, Turns, Reservations, Reminders, Other, Floor}

// topicOf returns an entry's topic, or "" for a link that sets a password, which cannot be turned off.
func topicOf(e audit.Entry) Topic {
	switch subject, _, _ := strings.Cut(string(e.Type), "."); {
	case e.TellsStaff():
		return Floor
	case !e.TellsPerson():
		return ""
	case e.Type == audit.ReservationReminder || e.Type == audit.ReservationReady || e.Type == audit.QuestionsOwed:
		return Reminders
	case subject == "lease" || subject == "recovery":
		return Leases
	case subject == "offer" || subject == "queue" || subject == "waitlist" || subject == "hold":
		return Turns
	case subject == "reservation":
		return Reservations
	}
	return Other
}
