package billing

import (
	"slices"
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Purse is what one person can pay with, and the rates that they would pay.
type Purse struct {
	Person id.Person
	Rates  Rates
	// Group is theirs when no project pays.
	Group Group
	// Projects is those that they belong to, and those that pay for something in Splits.
	Projects []Membership
	// Last is the split that they named last, if HasChosen is true.
	Last      Split
	HasChosen bool
	// Splits has the payers of their leases and reservations that are not charged yet.
	Splits map[id.Use]Split

	// Records is loaded for quotes and budget checks, and Downtime for fees.
	Records  Records
	Downtime DowntimeLog
}

// Membership is a project, and whether the person can name it.
type Membership struct {
	Project
	Member bool
}

// Project returns one of the purse's projects, or nil.
func (p *Purse) Project(which id.Project) *Membership {
	if i := slices.IndexFunc(p.Projects, func(m Membership) bool { return m.ID == which }); i >= 0 {
		return &p.Projects[i]
	}
	return nil
}

// SplitOf returns who pays for a use. The result is never nil.
func (p *Purse) SplitOf(use id.Use) Split { return append(Split{}, p.Splits[use]...) }

// getPriceGroup returns the group of a project, or of the person if project is empty.
func (p *Purse) getPriceGroup(project id.Project) Group {
	if membership := p.Project(project); membership != nil {
		return membership.Group
	}
	return p.Group
}

// Allows refuses a split that the person cannot name for use that begins at a moment.
func (p *Purse) Allows(clock timeline.Clock, split Split, start time.Time) error {
	if err := split.Check(); err != nil {
		return err
	}
	for _, share := range split {
		m := p.Project(share.Project)
		if m == nil || !m.Member {
			return refusal.Field(refusal.Rule, "project", "Only a project’s members can charge to it. Staff can add members.")
		}
		if err := m.Covers(clock, start); err != nil {
			return err
		}
	}
	return nil
}

// Usual returns who pays for use that begins at start, if the request names nobody.
func (p *Purse) Usual(clock timeline.Clock, start time.Time) Split {
	split, _ := p.findUsualSplit(clock, start)
	return split
}

// findUsualSplit returns the split named last if it is still allowed or, if the person has never named
// one, their only project. Otherwise the person pays, and needsChoice reports whether a project could.
func (p *Purse) findUsualSplit(clock timeline.Clock, start time.Time) (split Split, needsChoice bool) {
	if p.HasChosen && p.Allows(clock, p.Last, start) == nil {
		return p.Last, false
	}
	var allowed []id.Project
	for _, membership := range p.Projects {
		if membership.Member && membership.Covers(clock, start) == nil {
			allowed = append(allowed, membership.ID)
		}
	}
	if !p.HasChosen && len(allowed) == 1 {
		return Whole(allowed[0]), false
	}
	return Split{}, len(allowed) > 0
}
