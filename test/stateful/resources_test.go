package stateful

import (
	"time"

	"github.com/shopspring/decimal"
)

// The types in this file are the parts of the API's responses that the checks read.

type list[Item any] struct {
	Items []Item  `json:"items"`
	Next  *string `json:"next"`
}

type personRef struct {
	ID string `json:"id"`
}

type span struct {
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
}

func (s span) overlaps(other span) bool {
	return s.Start.Before(other.End) && other.Start.Before(s.End)
}

type instrument struct {
	Slug      string          `json:"slug"`
	State     string          `json:"state"`
	OutReason string          `json:"out_of_service_reason"`
	Lease     *lease          `json:"lease"`
	Offer     *offer          `json:"offer"`
	Queue     []queueEntry    `json:"queue"`
	Recovery  *recovery       `json:"recovery"`
	Holds     []hold          `json:"holds"`
	Waitlist  []waitlistEntry `json:"waitlist"`
	Policy    struct {
		RenewWindow      string `json:"renew_window"`
		TrainingRequired bool   `json:"training_required"`
	} `json:"policy"`
}

type lease struct {
	ID             string     `json:"id"`
	Instrument     string     `json:"instrument"`
	Token          int64      `json:"token"`
	Person         personRef  `json:"person"`
	State          string     `json:"state"`
	Sample         string     `json:"sample"`
	StartedAt      time.Time  `json:"started_at"`
	ExpiresAt      time.Time  `json:"expires_at"`
	LapsesAt       time.Time  `json:"lapses_at"`
	EndedAt        *time.Time `json:"ended_at"`
	Renewals       int        `json:"renewals"`
	ForceReleaseAt *time.Time `json:"force_release_at"`
}

type offer struct {
	Person    personRef `json:"person"`
	ExpiresAt time.Time `json:"expires_at"`
}

type queueEntry struct {
	ID         string     `json:"id"`
	Person     personRef  `json:"person"`
	GiveUpAt   time.Time  `json:"give_up_at"`
	ExpectedAt *time.Time `json:"expected_at"`
}

type recovery struct {
	ID    string `json:"id"`
	Token int64  `json:"token"`
	Steps []struct {
		Number   int        `json:"n"`
		Kind     string     `json:"kind"`
		State    string     `json:"state"`
		Deadline *time.Time `json:"deadline"`
	} `json:"steps"`
}

type hold struct {
	ID     string    `json:"id"`
	Person personRef `json:"person"`
	span
	ExpiresAt time.Time `json:"expires_at"`
}

type waitlistEntry struct {
	ID     string    `json:"id"`
	Person personRef `json:"person"`
	span
	AutoBook bool `json:"auto_book"`
}

type reservation struct {
	ID         string    `json:"id"`
	Instrument string    `json:"instrument"`
	Person     personRef `json:"person"`
	span
	State    string     `json:"state"`
	Note     string     `json:"note"`
	Deadline *time.Time `json:"deadline"`
	Bundle   string     `json:"bundle"`
	Series   string     `json:"series"`
}

func (r reservation) isOpen() bool {
	return r.State == "pending" || r.State == "booked" || r.State == "checked_in"
}

// booking is a reservation together with the others that were created or changed with it.
type booking struct {
	reservation
	Parts []reservation `json:"parts"`
}

func (b booking) listReservations() []reservation {
	if len(b.Parts) > 0 {
		return b.Parts
	}
	return []reservation{b.reservation}
}

type outage struct {
	ID string `json:"id"`
	span
}

type charge struct {
	ID          string          `json:"id"`
	Kind        string          `json:"kind"`
	Use         string          `json:"use"`
	Project     string          `json:"project"`
	Amount      decimal.Decimal `json:"amount"`
	Explanation string          `json:"explanation"`
}

type quote struct {
	Amount decimal.Decimal `json:"amount"`
	Lines  []struct {
		Project string          `json:"project"`
		Amount  decimal.Decimal `json:"amount"`
	} `json:"lines"`
	CancellationFee decimal.Decimal `json:"cancellation_fee"`
}

type project struct {
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	Group       string          `json:"price_group"`
	BudgetStops bool            `json:"budget_stops"`
	BudgetLeft  decimal.Decimal `json:"budget_left"`
}

type auditEntry struct {
	ID         string    `json:"id"`
	Type       string    `json:"type"`
	Instrument string    `json:"instrument"`
	At         time.Time `json:"at"`
	RecordedAt time.Time `json:"recorded_at"`
	Person     personRef `json:"person"`
	Lease      string    `json:"lease"`
	Details    struct {
		Reservation string `json:"reservation"`
	} `json:"details"`
}

type problem struct {
	Code         string   `json:"code"`
	Detail       string   `json:"detail"`
	Confirmation string   `json:"confirmation"`
	Effects      []effect `json:"effects"`
}

type effect struct {
	Kind        string `json:"kind"`
	Description string `json:"description"`
}
