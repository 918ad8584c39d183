package handover

import (
	"context"
	"slices"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/billing"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/fairuse"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
)

// SaveRule lets an admin add a rule of fair use or, if it has an identifier, replace one. It binds
// from the next decision on, and leaves what is already booked alone. Adding a rule that is there
// already answers with that one.
func (d *Desk) SaveRule(ctx context.Context, actor account.Caller, rule fairuse.Rule) (Made[fairuse.Rule], error) {
	var made Made[fairuse.Rule]
	err := d.editRules(ctx, actor, func(rules fairuse.Rules, slugs []id.Instrument) (*ruleEdit, error) {
		checked, err := rule.Check()
		if err != nil {
			return nil, err
		}
		for _, slug := range checked.Instruments {
			if !slices.Contains(slugs, slug) {
				return nil, instrument.ErrUnknown(slug)
			}
		}
		if checked.ID == "" {
			if index := slices.IndexFunc(rules, checked.Same); index >= 0 {
				made.Value = rules[index]
				return nil, nil
			}
			checked.ID = id.New[id.Rule]()
			made = Made[fairuse.Rule]{Value: checked, Created: true}
			return &ruleEdit{rule: checked}, nil
		}
		stored, err := rules.Get(checked.ID)
		if err != nil {
			return nil, err
		}
		if err := actor.RequireVersion(stored.ComputeVersion()); err != nil {
			return nil, err
		}
		made.Value = checked
		if checked.Same(stored) {
			return nil, nil
		}
		return &ruleEdit{rule: checked}, nil
	})
	return made, err
}

// RemoveRule lets an admin remove a rule. One that is already gone is no error.
func (d *Desk) RemoveRule(ctx context.Context, actor account.Caller, ruleID id.Rule) error {
	return d.editRules(ctx, actor, func(rules fairuse.Rules, _ []id.Instrument) (*ruleEdit, error) {
		stored := first(rules, func(rule *fairuse.Rule) bool { return rule.ID == ruleID })
		if stored == nil {
			return nil, nil
		}
		return &ruleEdit{rule: *stored, isRemoval: true}, actor.RequireVersion(stored.ComputeVersion())
	})
}

// ruleEdit is a rule to save or to remove.
type ruleEdit struct {
	rule      fairuse.Rule
	isRemoval bool
}

// ruleEditor returns the edit to make, or nil for none, given all rules and the slugs of all instruments.
type ruleEditor func(rules fairuse.Rules, slugs []id.Instrument) (*ruleEdit, error)

// editRules applies an edit under the locks of all instruments. A rule can open time for somebody who
// waits, so all are then due to be settled.
func (d *Desk) editRules(ctx context.Context, actor account.Caller, editor ruleEditor) error {
	if err := actor.MustBeAdmin(); err != nil {
		return err
	}
	return postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var (
			slugs []id.Instrument
			rules fairuse.Rules
			f     facility.Facility
		)
		instrument.Wake(tx.Batch, postgres.Into(&slugs))
		facility.Load(tx.Batch, &f)
		fairuse.Load(tx.Batch, nil, &rules)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		edit, err := editor(rules, slugs)
		if err != nil || edit == nil {
			return err
		}
		priceChanges, err := edit.listPriceChanges(ctx, tx, f, rules, slugs)
		if err != nil {
			return err
		}
		settings := edit.buildSettingsChange(rules)
		if err := d.confirmRepricing(ctx, tx, actor, slugs, settings, f.Clock, priceChanges); err != nil {
			return err
		}
		entry := audit.Entry{Actor: actor.Who(), Details: audit.Details{Name: edit.rule.Sentence(f.Clock)}}
		if len(edit.rule.Instruments) == 1 {
			entry.Instrument = edit.rule.Instruments[0]
		}
		if edit.isRemoval {
			entry.Type = audit.RuleRemoved
			fairuse.Delete(tx.Batch, edit.rule.ID)
		} else {
			entry.Type = audit.RuleSaved
			fairuse.Save(tx.Batch, edit.rule)
		}
		audit.Append(tx.Batch, entry)
		return nil
	})
}

// applyTo returns the rules after the edit. It does not modify oldRules.
func (e ruleEdit) applyTo(oldRules fairuse.Rules) fairuse.Rules {
	newRules := slices.DeleteFunc(slices.Clone(oldRules), func(rule fairuse.Rule) bool { return rule.ID == e.rule.ID })
	if e.isRemoval {
		return newRules
	}
	return append(newRules, e.rule)
}

// listPriceChanges returns the uses of slugs that the edit reprices by changing peak hours.
func (e ruleEdit) listPriceChanges(
	ctx context.Context, tx *postgres.Tx, f facility.Facility, oldRules fairuse.Rules, slugs []id.Instrument,
) (billing.PriceChanges, error) {
	isEditedPeak := func(rule fairuse.Rule) bool { return rule.ID == e.rule.ID && rule.Kind == fairuse.Peak }
	if !isEditedPeak(e.rule) && !slices.ContainsFunc(oldRules, isEditedPeak) {
		return nil, nil
	}
	return listPeakChanges(ctx, tx, f, slugs, oldRules.BuildPeakLookup(f.Clock), e.applyTo(oldRules))
}

// buildSettingsChange describes the edit, for a round that is loaded with oldRules.
func (e ruleEdit) buildSettingsChange(oldRules fairuse.Rules) settingsChange {
	newRules := e.applyTo(oldRules)
	impact := precondition.Impact{Question: "Remove this rule?", Action: "Remove the rule"}
	if !e.isRemoval {
		impact = precondition.Impact{Question: "Save this rule?", Action: "Save the rule"}
	}
	return settingsChange{
		impact:   impact,
		applyOld: func(*round) {},
		applyNew: func(r *round) {
			for _, s := range r.states {
				s.Rules = newRules.On(s.Slug)
			}
		},
	}
}
