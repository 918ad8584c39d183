package billing

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/timeline"
)

// repricingResponseTime is how long an owner has, after a price increase, to cancel before the notice
// period begins. If less time is left, the late cancellation fee is waived.
const repricingResponseTime = timeline.Day

// PriceSettings is the settings that determine the price of a use.
type PriceSettings struct {
	Rates         Rates
	ProjectGroups map[id.Project]Group
	// PersonGroups has the group of each person for use that no project pays for.
	PersonGroups map[id.Person]Group
	ListPeaks    PeakLookup
}

// Repricing is the running leases and open reservations that a change of settings can reprice.
type Repricing struct {
	settings        PriceSettings
	records         Records
	personNames     map[id.Person]string
	instrumentNames map[id.Instrument]string
}

// priceChange is a lease or reservation whose price or fees change.
type priceChange struct {
	commitment
	person id.Who
	// subject names the instrument and the time, and outcome completes a sentence about the price.
	subject, outcome string
	waivesLateFee    bool
}

// PriceChanges is the result of a Repricing: leases first, then reservations in order of start.
type PriceChanges []priceChange

// feeTerms is the fees of a rate.
type feeTerms struct {
	noShowPercent, latePercent int
	notice                     time.Duration
}

// Compare returns the uses whose price or fees differ after edit has changed a copy of the settings.
func (r *Repricing) Compare(f facility.Facility, edit func(*PriceSettings)) PriceChanges {
	edited := r.settings
	edited.Rates = slices.Clone(edited.Rates)
	edited.ProjectGroups = maps.Clone(edited.ProjectGroups)
	edited.PersonGroups = maps.Clone(edited.PersonGroups)
	edit(&edited)

	var changes PriceChanges
	for _, use := range r.records.listCommitments(f.Clock.Now) {
		before, after := r.settings.price(f.Clock, use), edited.price(f.Clock, use)
		amount := strings.TrimSpace(Total(after).String() + " " + f.Currency)
		outcome := fmt.Sprintf("changes from %s to %s", Total(before), amount)
		hasNewFees := !use.isLease && !slices.Equal(listFeeTerms(before), listFeeTerms(after))
		if Total(before).Equal(Total(after).Decimal) {
			if !hasNewFees {
				continue
			}
			outcome = "stays at " + amount
		}
		if hasNewFees {
			outcome += ", with different fees for a no-show or late cancellation"
		}
		waivesLateFee := !use.isLease && isLateIncrease(before, after, use.span.Start.Sub(f.Clock.Now))
		if waivesLateFee {
			outcome += ", so cancelling it is free"
		}
		changes = append(changes, priceChange{
			commitment:    use,
			person:        id.Who{ID: use.personID, Name: r.personNames[use.personID]},
			subject:       r.formatSubject(use),
			outcome:       outcome,
			waivesLateFee: waivesLateFee,
		})
	}
	return changes
}

// isLateIncrease reports whether a price or a fee rises too late for the owner to cancel without a fee.
// leadTime is the time until the reservation starts.
func isLateIncrease(before, after []Line, leadTime time.Duration) bool {
	oldTerms, newTerms := computeMaxFeeTerms(before), computeMaxFeeTerms(after)
	if newTerms.latePercent == 0 || leadTime >= newTerms.notice+repricingResponseTime {
		return false
	}
	return Total(after).Exceeds(Total(before)) || newTerms.noShowPercent > oldTerms.noShowPercent ||
		newTerms.latePercent > oldTerms.latePercent || newTerms.notice > oldTerms.notice
}

func computeMaxFeeTerms(lines []Line) feeTerms {
	var highest feeTerms
	for _, terms := range listFeeTerms(lines) {
		highest.noShowPercent = max(highest.noShowPercent, terms.noShowPercent)
		highest.latePercent = max(highest.latePercent, terms.latePercent)
		highest.notice = max(highest.notice, terms.notice)
	}
	return highest
}

func (r *Repricing) formatSubject(use commitment) string {
	return use.getNoun() + " of " + r.instrumentNames[use.item.Instrument]
}

func (s PriceSettings) price(clock timeline.Clock, use commitment) []Line {
	purse := &Purse{Rates: s.Rates, Group: s.PersonGroups[use.personID]}
	for _, segment := range use.item.listSegments() {
		for _, share := range segment.split {
			project := Project{ID: share.Project, Group: s.ProjectGroups[share.Project]}
			purse.Projects = append(purse.Projects, Membership{Project: project})
		}
	}
	return Pricer{Purse: purse, Clock: clock, ListPeaks: s.ListPeaks}.Price(use.item)
}

// listFeeTerms returns the terms of those lines whose rate has a fee.
func listFeeTerms(lines []Line) []feeTerms {
	var terms []feeTerms
	for _, line := range lines {
		switch rate := line.Rate; {
		case rate.LatePercent > 0:
			terms = append(terms, feeTerms{rate.NoShowPercent, rate.LatePercent, rate.Notice})
		case rate.NoShowPercent > 0:
			terms = append(terms, feeTerms{noShowPercent: rate.NoShowPercent})
		}
	}
	return terms
}

func (c commitment) getNoun() string {
	if c.isLease {
		return "lease"
	}
	return "reservation"
}

func (c commitment) getEffectKind() precondition.EffectKind {
	if c.isLease {
		return precondition.LeaseEffect
	}
	return precondition.ReservationEffect
}

// ListEffects describes the changes to the staff member who confirms them. The keys leave out amounts,
// because the price of a use that has begun depends on the current time.
func (changes PriceChanges) ListEffects(clock timeline.Clock) []precondition.Effect {
	effects := make([]precondition.Effect, len(changes))
	for index, change := range changes {
		effects[index] = precondition.Effect{
			Kind: change.getEffectKind(),
			Description: fmt.Sprintf("The price of %s’s %s, %s, %s. They are told.",
				change.person.Name, change.subject, clock.Between(change.span), change.outcome),
			Key: "price " + string(change.id),
		}
	}
	return effects
}

// ListNotices returns one audit entry for each owner, about their first repriced use. The entries name no
// instrument or lease, because an instrument's staff may not see amounts.
func (changes PriceChanges) ListNotices() []audit.Entry {
	remainingCounts := map[id.Person]int{}
	for _, change := range changes {
		remainingCounts[change.personID]++
	}
	var entries []audit.Entry
	for _, change := range changes {
		count := remainingCounts[change.personID]
		if count == 0 {
			continue
		}
		delete(remainingCounts, change.personID)
		details := audit.Details{Name: change.subject, Start: change.span.Start, End: change.span.End, Note: change.outcome}
		if !change.isLease {
			details.Reservation = id.Reservation(change.id)
		}
		if count > 1 {
			details.Cause = fmt.Sprintf("Later reservations that are repriced too: %d", count-1)
		}
		entries = append(entries, audit.Entry{Type: audit.UseRepriced, Person: change.person, Details: details})
	}
	return entries
}
