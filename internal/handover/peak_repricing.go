package handover

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/timeline"
)

// listPeakChanges returns the uses of slugs whose price changes if the peak hours of newRules, in the
// zone of f, replace oldPeaks.
func listPeakChanges(
	ctx context.Context, tx *postgres.Tx, f facility.Facility, slugs []id.Instrument,
	oldPeaks billing.PeakLookup, newRules fairuse.Rules,
) (billing.PriceChanges, error) {
	repricing, err := billing.LoadRepricing(ctx, tx, billing.SelectInstrumentUses(slugs...), oldPeaks)
	if err != nil {
		return nil, err
	}
	return repricing.Compare(f, func(settings *billing.PriceSettings) {
		settings.ListPeaks = newRules.BuildPeakLookup(f.Clock)
	}), nil
}

// confirmRepricing requires actor to confirm settings together with priceChanges, and then queues the
// fee waivers and the owners' notices.
func (d *Desk) confirmRepricing(
	ctx context.Context, tx *postgres.Tx, actor account.Caller, slugs []id.Instrument,
	settings settingsChange, clock timeline.Clock, priceChanges billing.PriceChanges,
) error {
	settings.impact.Effects = priceChanges.ListEffects(clock)
	if err := d.confirmSettingsChange(ctx, tx, actor, slugs, settings); err != nil {
		return err
	}
	priceChanges.SaveWaivers(tx.Batch)
	for _, notice := range priceChanges.ListNotices() {
		notice.Actor = actor.Who()
		audit.Append(tx.Batch, notice)
	}
	return nil
}
