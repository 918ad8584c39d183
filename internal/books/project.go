package books

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// Projects searches all projects for staff, and for others those that they belong to or own.
func (b *Books) Projects(ctx context.Context, by account.Person, s billing.Search) ([]billing.Project, error) {
	projects, err := billing.Projects(ctx, b.Pool, limitedTo(by), s)
	if err != nil {
		return nil, err
	}
	pointers := make([]*billing.Project, len(projects))
	for index := range projects {
		pointers[index] = &projects[index]
	}
	return projects, b.loadCommitments(ctx, pointers)
}

// Chargeable returns the projects to which the caller can put a charge: all for staff, and none for others.
func (b *Books) Chargeable(ctx context.Context, by account.Person) ([]billing.ProjectName, error) {
	if !by.IsStaff() {
		return nil, nil
	}
	return billing.ProjectNames(ctx, b.Pool)
}

// Project returns a project and its members, to those members, its owner and staff. Where names are
// hidden, a member sees only themselves and the owner.
func (b *Books) Project(ctx context.Context, by account.Person, which id.Project) (p billing.Project, members []id.Who, err error) {
	var place facility.Facility
	err = b.read(ctx, func(batch *postgres.Batch) {
		facility.Load(batch, &place)
		billing.LoadProject(batch, which, &p)
		loadMembers(batch, which, &members)
	})
	allowed := by.IsStaff() || p.Owner.ID == by.ID || slices.ContainsFunc(members, func(w id.Who) bool { return w.ID == by.ID })
	if err == nil && (p.ID == "" || !allowed) {
		return billing.Project{}, nil, billing.ErrUnknownProject
	}
	if place.HideNames && !by.IsStaff() && p.Owner.ID != by.ID {
		members = slices.DeleteFunc(members, func(w id.Who) bool { return w.ID != by.ID && w.ID != p.Owner.ID })
	}
	if err == nil {
		err = b.loadCommitments(ctx, []*billing.Project{&p})
	}
	return p, members, err
}

// SaveProject lets staff add a project, if its ID is empty, or change one. A new owner becomes a member.
func (b *Books) SaveProject(ctx context.Context, by account.Caller, p billing.Project) (billing.Project, error) {
	if err := by.MustBeStaff(); err != nil {
		return p, err
	}
	p, err := p.Check()
	if err != nil {
		return p, err
	}
	if err := b.catchUp(ctx); err != nil {
		return p, err
	}
	var (
		old   billing.Project
		owner id.Who
	)
	err = b.sit(ctx, by.Person, func(batch *postgres.Batch) {
		billing.LoadProject(batch, p.ID, &old)
		loadPerson(batch, p.Owner.ID, &owner)
	}, func(ctx context.Context, s *sitting) error {
		switch {
		case old.ID != p.ID:
			return billing.ErrUnknownProject
		case owner.ID != p.Owner.ID:
			return refusal.Field(refusal.Invalid, "owner", "There is no such person.")
		}
		if err := by.RequireVersion(old.ComputeVersion()); err != nil {
			return err
		}
		if err := s.confirmProjectEdit(ctx, by, old, p); err != nil {
			return err
		}
		p.ID, p.Owner = cmp.Or(p.ID, id.New[id.Project]()), owner
		billing.SaveProject(s.Batch, p)
		if owner.ID != "" && owner.ID != old.Owner.ID {
			billing.SaveMember(s.Batch, p.ID, owner.ID, true)
		}
		if details := (audit.Details{Project: p.ID, Name: p.Name}); old.ID == "" {
			s.log(audit.Entry{Type: audit.ProjectAdded, Details: details})
		} else if details.Changes = changesTo(old, p); len(details.Changes) > 0 {
			s.log(audit.Entry{Type: audit.ProjectChanged, Details: details, Identifies: []id.Person{old.Owner.ID, owner.ID}})
		}
		return nil
	})
	if postgres.Violates(err, billing.NameConstraint) {
		err = refusal.Field(refusal.Invalid, "name", "There is already a project named “%s”.", p.Name)
	}
	if err == nil {
		err = b.loadCommitments(ctx, []*billing.Project{&p})
	}
	return p, err
}

func changesTo(old, p billing.Project) (changes audit.Changes) {
	changes.Compare("name", old.Name, p.Name)
	changes.Compare("fund code", old.FundCode, p.FundCode)
	changes.Compare("owner", old.Owner.Name, p.Owner.Name)
	changes.Compare("price group", string(old.Group), string(p.Group))
	changes.Compare("first day", Date(old.From), Date(p.From))
	changes.Compare("last day", Date(old.Through), Date(p.Through))
	changes.Compare("budget", Optional(old.Budget), Optional(p.Budget))
	changes.Compare("stopping at the budget", strconv.FormatBool(old.BudgetStops), strconv.FormatBool(p.BudgetStops))
	return changes
}

// Date writes one of a project's days, or nothing for none.
func Date(day time.Time) string {
	if day.IsZero() {
		return ""
	}
	return day.Format(time.DateOnly)
}

// Optional writes an amount, or nothing for none.
func Optional(m *billing.Money) string {
	if m == nil {
		return ""
	}
	return m.String()
}

// SetMember lets staff add or remove a member. What the member has booked on
// the project stays on it.
func (b *Books) SetMember(ctx context.Context, by account.Caller, which id.Project, who id.Person, member bool) error {
	if err := by.MustBeStaff(); err != nil {
		return err
	}
	var (
		p       billing.Project
		person  id.Who
		members []id.Who
	)
	return b.sit(ctx, by.Person, func(batch *postgres.Batch) {
		billing.LoadProject(batch, which, &p)
		loadMembers(batch, which, &members)
		loadPerson(batch, who, &person)
	}, func(ctx context.Context, s *sitting) error {
		switch {
		case p.ID == "":
			return billing.ErrUnknownProject
		case person.ID == "":
			return account.ErrUnknown
		case slices.Contains(members, person) != member:
			if !member {
				if err := s.confirmMemberRemoval(ctx, by, p, person); err != nil {
					return err
				}
			}
			billing.SaveMember(s.Batch, which, who, member)
			as := map[bool]audit.Type{true: audit.MemberAdded, false: audit.MemberRemoved}[member]
			s.log(audit.Entry{Type: as, Person: person, Details: audit.Details{Project: which, Name: p.Name}})
		}
		return nil
	})
}
