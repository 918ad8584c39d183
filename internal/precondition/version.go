package precondition

import (
	"encoding/json"
	"fmt"

	"example.com/leasebook/internal/refusal"
)

// Version identifies the values of a record's editable fields. It is a hash, so it needs no column,
// and changes to other fields of the record cause no conflict.
type Version string

// VersionOf returns the version of a record's editable fields. fields must have the same JSON encoding
// wherever it is read: give times in UTC, and leave out secrets, which a hash would expose to guessing.
// It panics if the type of fields cannot be encoded.
func VersionOf[Fields any](fields Fields) Version {
	encoded, err := json.Marshal(fields)
	if err != nil {
		panic(fmt.Sprintf("encode %T to compute its version: %v", fields, err))
	}
	return Version(computeDigest(encoded))
}

// RequireVersion returns a version_conflict refusal if the request expects a version other than current.
func (s Set) RequireVersion(current Version) error {
	if s.ExpectedVersion == "" || s.ExpectedVersion == current {
		return nil
	}
	return refusal.New(refusal.VersionConflict, "This was changed after you opened it, so nothing was saved.")
}
