package books

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/precondition"
)

// confirmRepricing requires actor to confirm impact together with the uses in scope that edit reprices,
// and notifies their owners. Call it before the change is queued.
func (s *sitting) confirmRepricing(
	ctx context.Context, actor account.Caller, impact precondition.Impact,
	scope billing.UseScope, edit func(*billing.PriceSettings),
) error {
	var rules fairuse.Rules
	fairuse.Load(s.Batch, nil, &rules)
	if err := s.Flush(ctx); err != nil {
		return err
	}
	repricing, err := billing.LoadRepricing(ctx, s.Tx, scope, rules.BuildPeakLookup(s.Clock))
	if err != nil {
		return err
	}
	changes := repricing.Compare(s.Facility, edit)
	if err := actor.RequireConfirmation(impact.AddEffects(changes.ListEffects(s.Clock))); err != nil {
		return err
	}
	changes.SaveWaivers(s.Batch)
	for _, entry := range changes.ListNotices() {
		s.log(entry)
	}
	return nil
}
