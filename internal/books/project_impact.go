package books

import (
	"context"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/precondition"
)

// confirmProjectEdit requires actor to confirm the uses that fall outside the new dates of a project, and
// those that its new price group reprices.
func (s *sitting) confirmProjectEdit(ctx context.Context, actor account.Caller, old, edited billing.Project) error {
	if old.ID == "" {
		return nil
	}
	impact := precondition.NewImpact("Change the dates of “"+edited.Name+"”?", "Save the project")
	if !old.From.Equal(edited.From) || !old.Through.Equal(edited.Through) {
		effects, err := s.listRetainedFunding(ctx, actor, edited, func(_ id.Person, start time.Time) bool {
			return old.Covers(s.Clock, start) == nil && edited.Covers(s.Clock, start) != nil
		})
		if err != nil {
			return err
		}
		impact.Effects = effects
	}
	if old.Group == edited.Group {
		return actor.RequireConfirmation(impact.AddEffects(nil))
	}
	impact.Question = "Change the price group of “" + edited.Name + "”?"
	setGroup := func(settings *billing.PriceSettings) { settings.ProjectGroups[edited.ID] = edited.Group }
	return s.confirmRepricing(ctx, actor, impact, billing.SelectProjectUses(edited.ID), setGroup)
}

// confirmMemberRemoval requires actor to confirm the uses of member that project still pays for.
func (s *sitting) confirmMemberRemoval(
	ctx context.Context, actor account.Caller, project billing.Project, member id.Who,
) error {
	isMemberUse := func(personID id.Person, _ time.Time) bool { return personID == member.ID }
	effects, err := s.listRetainedFunding(ctx, actor, project, isMemberUse)
	if err != nil {
		return err
	}
	impact := precondition.NewImpact("Remove "+member.Name+" from “"+project.Name+"”?", "Remove the member")
	return actor.RequireConfirmation(impact.AddEffects(effects))
}

// listRetainedFunding returns no effects unless actor asks for a confirmation.
func (s *sitting) listRetainedFunding(
	ctx context.Context, actor account.Caller, project billing.Project, isExcluded billing.UsePredicate,
) ([]precondition.Effect, error) {
	if !actor.NeedsImpact() {
		return nil, nil
	}
	uses, err := billing.LoadRepricing(ctx, s.Tx, billing.SelectProjectUses(project.ID), nil)
	if err != nil {
		return nil, err
	}
	return uses.ListRetainedFunding(s.Clock, project, isExcluded), nil
}
