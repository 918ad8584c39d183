package api

import (
	"context"
	"net/http"
	"strconv"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// confirmHeader carries "ask", or the digest of the effects that the caller accepts.
const confirmHeader = "Leasebook-Confirm"

// Effect is one consequence of a change that awaits confirmation.
type Effect struct {
	Kind        precondition.EffectKind `json:"kind" enum:"reservation,lease,waiting,fee,other"`
	Description string                  `json:"description"`
}

func newEffect(effect precondition.Effect) Effect {
	return Effect{Kind: effect.Kind, Description: effect.Description}
}

// readPreconditions reads If-Match and Leasebook-Confirm. It accepts a weak entity tag, because a
// proxy that compresses a response marks its ETag as weak.
func readPreconditions(header http.Header) precondition.Set {
	version := strings.Trim(strings.TrimPrefix(header.Get("If-Match"), "W/"), `"`)
	if version == "*" {
		version = ""
	}
	return precondition.Set{
		ExpectedVersion: precondition.Version(version),
		Confirmation:    precondition.Confirmation(header.Get(confirmHeader)),
	}
}

// withVersion marks routes whose handlers call setETag and whose use cases call RequireVersion.
func (r routes) withVersion() routes {
	r.versioned = true
	return r
}

// setETag sends the version of the record in the response.
func setETag(ctx context.Context, version precondition.Version) {
	callOf(ctx).responseHeader.Set("ETag", strconv.Quote(string(version)))
}

// rejectUnsupportedVersion refuses If-Match on a change that would otherwise ignore it.
func (r routes) rejectUnsupportedVersion(c *call) error {
	if r.versioned || c.ExpectedVersion == "" || c.request.Method == http.MethodGet {
		return nil
	}
	return refusal.New(refusal.VersionConflict, "This route has no ETag, so If-Match cannot match.")
}

// describeVersion documents ETag and If-Match on the operation of a versioned route.
func describeVersion(operation *huma.Operation) {
	if operation.Method == http.MethodGet {
		operation.Description = "The `ETag` header has the version of the editable fields, for `If-Match`."
		return
	}
	operation.Parameters = append(operation.Parameters, &huma.Param{
		Name:        "If-Match",
		In:          "header",
		Description: "The `ETag` that was read. If the record has changed since, the answer is 412.",
		Schema:      &huma.Schema{Type: huma.TypeString},
	})
}
