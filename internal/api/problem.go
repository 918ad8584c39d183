package api

import (
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"

	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Problem is a refusal, as RFC 9457 has it.
type Problem struct {
	Status       int                       `json:"status"`
	Title        string                    `json:"title"`
	Code         refusal.Code              `json:"code" doc:"Stable, unlike the sentence."`
	Detail       string                    `json:"detail"`
	Violations   refusal.Violations        `json:"violations,omitempty" doc:"Everything that is wrong, by field where one is at fault."`
	Nearest      []Slot                    `json:"nearest,omitempty" doc:"For time that is taken, the nearest times that the caller could reserve."`
	Displaces    []Claim                   `json:"displaces,omitempty" doc:"For an outage that needs confirming, whom it would displace."`
	Effects      []Effect                  `json:"effects,omitempty" doc:"For a change that needs confirming, what it would do."`
	Confirmation precondition.Confirmation `json:"confirmation,omitempty" doc:"The value of Leasebook-Confirm that accepts these effects."`
}

func (p *Problem) Error() string { return p.Detail }

// GetStatus and ContentType tell huma how to send the problem.
func (p *Problem) GetStatus() int            { return p.Status }
func (p *Problem) ContentType(string) string { return "application/problem+json" }

func newProblem(r *refusal.Refusal) *Problem {
	status := r.Code.Status()
	return &Problem{Status: status, Title: http.StatusText(status), Code: r.Code, Detail: r.Detail, Violations: r.Violations}
}

func failure() *Problem {
	const status = http.StatusInternalServerError
	return &Problem{Status: status, Title: http.StatusText(status), Code: "internal", Detail: "Something went wrong on the server, and has been logged."}
}

// problem turns an error into its answer. A failure is logged here, once, and not shown.
func (a *API) problem(r *http.Request, err error) *Problem {
	refused, ok := postgres.Explain(err)
	if !ok {
		a.Log.Error("request failed", "method", r.Method, "path", r.URL.Path, "error", err)
		return failure()
	}
	if postgres.IsUnavailable(err) {
		a.Monitor.ReportError("database unavailable for a request", err, slog.String("method", r.Method))
	}
	p := newProblem(refused)
	if clash, ok := errors.AsType[handover.Clash](err); ok {
		p.Nearest = each(clash.Nearest, newSlot)
	}
	if required, ok := errors.AsType[*precondition.ConfirmationError](err); ok {
		p.Effects = each(required.Effects, newEffect)
		p.Confirmation = required.ComputeDigest()
	}
	if outage, ok := errors.AsType[handover.Displaces](err); ok {
		p.Displaces = each(outage.Claims, newClaim)
	}
	return p
}

// refuse answers a request that reaches no handler.
func (a *API) refuse(w http.ResponseWriter, r *http.Request, err error) {
	p := a.problem(r, err)
	w.Header().Set("Content-Type", p.ContentType(""))
	if p.Code == refusal.Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	w.WriteHeader(p.Status)
	_ = json.NewEncoder(w).Encode(p)
}

// huma takes its settings from variables of its package.
func init() {
	huma.DefaultArrayNullable = false
	huma.NewError = malformed
}

// malformed answers for huma, when a request cannot be read or does not fit its schema.
func malformed(status int, message string, causes ...error) huma.StatusError {
	var no refusal.Violations
	for _, cause := range causes {
		if detail, ok := errors.AsType[*huma.ErrorDetail](cause); ok {
			_, field, _ := strings.Cut(detail.Location, ".")
			no.Add(field, "%s: %s.", detail.Location, strings.TrimSuffix(detail.Message, "."))
		}
	}
	switch {
	case status == http.StatusRequestEntityTooLarge:
		return newProblem(&refusal.Refusal{Code: refusal.TooLarge, Detail: fmt.Sprintf("A request’s body can have %d kB at most.", maxBody>>10)})
	case status >= http.StatusInternalServerError:
		return failure()
	case len(no) == 0:
		no.Add("", "The request cannot be read: %s.", message)
	}
	refused, _ := refusal.As(no.Err(refusal.Invalid))
	return newProblem(refused)
}
