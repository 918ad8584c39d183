package web

import (
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/templates"
)

// reportChange returns the outcome of an idempotent request: changedText if the request made the
// change, or unchangedText if the change had been made before.
func reportChange(isChanged bool, changedText, unchangedText string) outcome {
	if isChanged {
		return outcome{flash: changedText}
	}
	return outcome{flash: unchangedText}
}

// addSecretHint extends a version conflict of a form in which a password input was filled in. The form
// comes back without the secret, so saving it again would keep the stored one.
func (f *form) addSecretHint(err error) error {
	if refusal.CodeOf(err) != refusal.VersionConflict || len(templates.ListTypedSecrets(f.Values)) == 0 {
		return err
	}
	return refusal.New(refusal.VersionConflict, "%s %s", err, templates.RetypeSecretHint)
}
