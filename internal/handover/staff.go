package handover

import (
	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
)

func mustRunAll(by account.Person, slugs []id.Instrument) error {
	for _, slug := range slugs {
		if err := by.MustRun(slug); err != nil {
			return err
		}
	}
	return nil
}

// reason checks a reason that staff must give.
func reason(text string) (string, error) {
	var no refusal.Violations
	text = no.Reason(text)
	return text, no.Err(refusal.Invalid)
}
