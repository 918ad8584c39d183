package precondition_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

func TestRequireVersion(t *testing.T) {
	current := precondition.VersionOf([]string{"TEM", "Room 2"})
	for name, test := range map[string]struct {
		version  precondition.Version
		expected refusal.Code
	}{
		"no version":   {"", ""},
		"equal fields": {precondition.VersionOf([]string{"TEM", "Room 2"}), ""},
		"other fields": {precondition.VersionOf([]string{"TEM", "Room 3"}), refusal.VersionConflict},
	} {
		t.Run(name, func(t *testing.T) {
			err := precondition.Set{ExpectedVersion: test.version}.RequireVersion(current)
			assert.Equal(t, test.expected, refusal.CodeOf(err))
		})
	}
}

func buildImpact(description, key string) precondition.Impact {
	effect := precondition.Effect{Kind: precondition.LeaseEffect, Description: description, Key: key}
	return precondition.Impact{Effects: []precondition.Effect{effect}}
}

func TestRequireConfirmation(t *testing.T) {
	const required = refusal.ConfirmationRequired
	for name, test := range map[string]struct {
		confirmation precondition.Confirmation
		impact       precondition.Impact
		expected     refusal.Code
	}{
		"no precondition":  {"", buildImpact("A", ""), ""},
		"no effects":       {precondition.Unconfirmed, precondition.Impact{}, ""},
		"unconfirmed":      {precondition.Unconfirmed, buildImpact("A", ""), required},
		"same description": {buildImpact("A", "").ComputeDigest(), buildImpact("A", ""), ""},
		"new description":  {buildImpact("A", "").ComputeDigest(), buildImpact("B", ""), required},
		"same key":         {buildImpact("A", "1").ComputeDigest(), buildImpact("B", "1"), ""},
		"new key":          {buildImpact("A", "1").ComputeDigest(), buildImpact("A", "2"), required},
	} {
		t.Run(name, func(t *testing.T) {
			err := precondition.Set{Confirmation: test.confirmation}.RequireConfirmation(test.impact)
			assert.Equal(t, test.expected, refusal.CodeOf(err))
		})
	}
}
