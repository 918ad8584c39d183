package billing

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Basis is which time a rate charges for. Use with no reservation is always charged as used.
type Basis string

// The bases.
const (
	Used             Basis = "used"
	Booked           Basis = "booked"
	BookedAndOverrun Basis = "booked_and_overrun"
)

// Rate is the price of one instrument for one group. A use is priced by the rate in force when it
// began, however long it runs.
type Rate struct {
	ID         id.Rate       `json:"id"`
	Instrument id.Instrument `json:"instrument"`
	Group      Group         `json:"group"`
	// Span is when it is in force. A zero End is open.
	timeline.Span
	// PeakHourly holds in the peak hours of the instrument's rules, and Hourly at all other times.
	Hourly     Money `json:"hourly"`
	PeakHourly Money `json:"peak_hourly"`
	// RoundTo is the step to which the time of a use is rounded up.
	RoundTo time.Duration `json:"round_to"`
	Basis   Basis         `json:"basis"`
	// NoShowPercent and LatePercent are the parts of the price that are owed for time that goes unused.
	// Cancelling is late with less than Notice to go.
	NoShowPercent int           `json:"no_show_percent"`
	LatePercent   int           `json:"late_percent"`
	Notice        time.Duration `json:"notice"`
}

// ErrUnknownRate refuses an identifier that names no rate.
var ErrUnknownRate = refusal.New(refusal.NotFound, "There is no such rate.")

// Check returns the rate with its defaults, or says what is wrong with it.
func (r Rate) Check(clock timeline.Clock) (Rate, error) {
	var no refusal.Violations
	r.Start, r.RoundTo, r.Basis = cmp.Or(r.Start, clock.Now), cmp.Or(r.RoundTo, time.Minute), cmp.Or(r.Basis, Used)
	if r.Group != Everyone {
		r.Group.Check(&no)
	}
	if r.Hourly.IsNegative() || r.PeakHourly.IsNegative() {
		no.Add("hourly", "A rate cannot be negative.")
	}
	if r.RoundTo < time.Second || r.RoundTo > timeline.Day {
		no.Add("round_to", "Time is rounded to between 1 s and 24 h.")
	}
	if !slices.Contains([]Basis{Used, Booked, BookedAndOverrun}, r.Basis) {
		no.Add("basis", "The basis must be used, booked or booked_and_overrun.")
	}
	if min(r.NoShowPercent, r.LatePercent) < 0 || max(r.NoShowPercent, r.LatePercent) > 100 {
		no.Add("", "A fee is from 0 to 100%% of the price.")
	}
	if r.Notice < 0 || r.Notice > timeline.Longest || r.LatePercent > 0 && r.Notice == 0 {
		no.Add("notice", "Say how much notice makes cancelling free, up to 31 days.")
	}
	if r.Start.Before(clock.Now) {
		no.Add("start", "A rate cannot start in the past, since that time has been charged already.")
	} else if !r.End.IsZero() && r.Empty() {
		no.Add("end", "A rate must end after it starts.")
	}
	return r, no.Err(refusal.Invalid)
}

// InForce is the rate's span, with an open end as timeline.Never.
func (r Rate) InForce() timeline.Span {
	return timeline.Span{Start: r.Start, End: cmp.Or(r.End, timeline.Never)}
}

// Sentence says what the rate charges.
func (r Rate) Sentence() string {
	text := r.Hourly.String() + " an hour"
	if !r.PeakHourly.Equal(r.Hourly.Decimal) {
		text += fmt.Sprintf(", and %s at peak,", r.PeakHourly)
	}
	text += map[Basis]string{Used: " for time used", Booked: " for time booked", BookedAndOverrun: " for time booked and any overrun"}[r.Basis]
	text += ", in steps of " + timeline.Length(r.RoundTo) + "."
	if r.LatePercent > 0 {
		text += fmt.Sprintf(" Cancelling with under %s to go costs %d%% of the time that then goes unused.", timeline.Length(r.Notice), r.LatePercent)
	}
	if r.NoShowPercent > 0 {
		text += fmt.Sprintf(" A no-show costs %d%%.", r.NoShowPercent)
	}
	return text
}

// Rates is a list of rates, of any instruments.
type Rates []Rate

// For returns the rate of a group at a moment: its own, or else everyone's.
func (rs Rates) For(slug id.Instrument, group Group, at time.Time) (Rate, bool) {
	for _, wanted := range []Group{group, Everyone} {
		for _, r := range rs {
			if r.Instrument == slug && r.Group == wanted && r.InForce().Contains(at) {
				return r, true
			}
		}
	}
	return Rate{}, false
}

// FindLatest returns the rate that a new rate for a group starts from: the group's last one that has not
// ended, or else everyone's.
func (rs Rates) FindLatest(slug id.Instrument, group Group, now time.Time) (Rate, bool) {
	for _, candidateGroup := range []Group{group, Everyone} {
		var latest Rate
		for _, r := range rs {
			if r.Instrument == slug && r.Group == candidateGroup && r.InForce().End.After(now) && r.Start.After(latest.Start) {
				latest = r
			}
		}
		if latest.ID != "" {
			return latest, true
		}
	}
	return Rate{}, false
}

// MakeWay returns the open-ended rate that a new one takes over from, if any, and refuses any other overlap.
func (rs Rates) MakeWay(clock timeline.Clock, next Rate) (ended id.Rate, err error) {
	for _, r := range rs {
		switch {
		case r.Instrument != next.Instrument || r.Group != next.Group || !r.InForce().Overlaps(next.InForce()):
		case r.End.IsZero() && next.End.IsZero() && r.Start.Before(next.Start):
			ended = r.ID
		default:
			return "", refusal.Field(refusal.Invalid, "start", "That overlaps the rate of %s an hour from %s. End or remove that one first.", r.Hourly, clock.When(r.Start))
		}
	}
	return ended, nil
}
