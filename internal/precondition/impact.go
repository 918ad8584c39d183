package precondition

import (
	"fmt"
	"slices"
)

// maxListedEffects is the number of effects that AddEffects describes individually.
const maxListedEffects = 100

// NewImpact returns an Impact whose effects are all of the kind OtherEffect.
func NewImpact(question, action string, descriptions ...string) Impact {
	impact := Impact{Question: question, Action: action}
	for _, description := range descriptions {
		impact.Effects = append(impact.Effects, Effect{Kind: OtherEffect, Description: description})
	}
	return impact
}

// AddEffects returns the impact with effects appended, and those over maxListedEffects summarized.
func (i Impact) AddEffects(effects []Effect) Impact {
	all := slices.Concat(i.Effects, effects)
	i.Effects = TruncateEffects(all, maxListedEffects, "There are %d more effects like these.")
	return i
}

// TruncateEffects replaces the effects after the first limit with one, whose key covers them all. Its
// description is summaryFormat with their count.
func TruncateEffects(effects []Effect, limit int, summaryFormat string) []Effect {
	if len(effects) <= limit+1 {
		return effects
	}
	omitted := Impact{Effects: effects[limit:]}
	summary := Effect{
		Kind:        OtherEffect,
		Description: fmt.Sprintf(summaryFormat, len(omitted.Effects)),
		Key:         string(omitted.ComputeDigest()),
	}
	return append(effects[:limit], summary)
}
