package handover

import (
	"context"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
)

// ActionResult is the result of a staff action that can be repeated without an error.
type ActionResult struct {
	// WasAlreadyDone reports that the request changed nothing, and so its reason or note was not saved.
	WasAlreadyDone bool `json:"was_already_done,omitempty"`
}

// staffCommand changes a round. It sets the question and the action of impact, and adds any effects
// that are not a difference between two states.
type staffCommand[T any] func(r *round, impact *precondition.Impact) (T, error)

// changeWithImpact is change for a staff action that can affect other people. It derives the effects
// from the states before and after command, and refuses the change unless actor has confirmed them.
func changeWithImpact[T any](
	ctx context.Context, d *Desk, actor account.Caller, sc scope, command staffCommand[T],
) (T, error) {
	return change(ctx, d, actor, widenForImpact(sc), func(r *round) (T, error) {
		before := r.clone()
		var impact precondition.Impact
		result, err := command(r, &impact)
		if err != nil {
			return result, err
		}
		return result, requireImpactConfirmation(actor, impact, before, r)
	})
}

// settingsChange is a change of rules or facility settings, which are saved outside a round.
type settingsChange struct {
	impact precondition.Impact
	// applyOld and applyNew give a round the settings from before and after the change.
	applyOld, applyNew func(*round)
}

// confirmSettingsChange is changeWithImpact for a change that tx saves itself. It simulates the change
// on the given instruments, which tx must have locked, and writes nothing.
func (d *Desk) confirmSettingsChange(
	ctx context.Context, tx *postgres.Tx, actor account.Caller, slugs []id.Instrument, settings settingsChange,
) error {
	if !actor.NeedsImpact() || len(slugs) == 0 {
		return nil
	}
	before, err := d.loadForSimulation(ctx, tx, slugs)
	if err != nil {
		return err
	}
	settings.applyOld(before)
	before.settle()
	after := before.clone()
	settings.applyNew(after)
	return requireImpactConfirmation(actor, settings.impact, before, after)
}

// loadForSimulation locks and loads instruments in tx, as a round that will not be saved.
func (d *Desk) loadForSimulation(ctx context.Context, tx *postgres.Tx, slugs []id.Instrument) (*round, error) {
	sc := d.completeScope(widenForImpact(on(slices.Clone(slugs)...)))
	return sc.lock(ctx, tx, account.Caller{}, new(account.Receipt))
}

// widenForImpact makes a scope load every claim and the training of every claim's owner.
func widenForImpact(sc scope) scope {
	sc.whole = true
	sc.training = true
	sc.loadsAllOwners = true
	return sc
}

// requireImpactConfirmation settles after, and adds its differences from the settled round before to impact.
func requireImpactConfirmation(actor account.Caller, impact precondition.Impact, before, after *round) error {
	if !actor.NeedsImpact() {
		return nil
	}
	after.settle()
	return actor.RequireConfirmation(impact.AddEffects(listEffects(before, after)))
}

// validateStaffReason requires actor to be staff of the instrument, and returns their trimmed reason.
func validateStaffReason(actor account.Caller, slug id.Instrument, reasonText string) (string, error) {
	if err := actor.MustRun(slug); err != nil {
		return "", err
	}
	return reason(reasonText)
}
