// Package precondition holds the two conditions that a request can attach to a change: that the record
// still has the version that the caller read, and that the caller has confirmed the change's effects.
//
// A transport reads the conditions from the request. A use case checks them under the locks that
// protect the record, before it commits.
package precondition

import (
	"crypto/sha256"
	"encoding/base64"
)

// Set is the preconditions of one request. The zero Set accepts every change, which is the default
// for API requests and background jobs.
type Set struct {
	// ExpectedVersion is the version that the caller read, or empty to accept any version.
	ExpectedVersion Version
	// Confirmation is the digest of the effects that the caller accepted, Unconfirmed if the caller
	// has yet to see them, or empty to accept any effects.
	Confirmation Confirmation
}

// computeDigest returns a short hash of data that is safe in a URL, a form and an HTTP header.
func computeDigest(data []byte) string {
	sum := sha256.Sum256(data)
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}
