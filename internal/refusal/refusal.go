// Package refusal is how Leasebook says no. A refusal is an expected answer, with a stable code and
// a sentence that is safe to show to whoever asked. Any other error is a failure, and is not shown.
package refusal

import (
	"errors"
	"fmt"
	"net/http"
)

// Code names the kind of a refusal. The codes are part of the API.
type Code string

// The codes.
const (
	Unauthenticated      Code = "unauthenticated"
	Forbidden            Code = "forbidden"
	NotFound             Code = "not_found"
	Taken                Code = "taken"
	StaleToken           Code = "stale_token"
	TooEarly             Code = "too_early"
	HoldLimit            Code = "hold_limit"
	ConfirmationRequired Code = "confirmation_required"
	VersionConflict      Code = "version_conflict"
	Invalid              Code = "invalid"
	Rule                 Code = "rule"
	TooLarge             Code = "too_large"
	RateLimited          Code = "rate_limited"
	Busy                 Code = "busy"
	AlreadyApplied       Code = "already_applied"
)

// Status is the HTTP status that goes with the code, on pages and in the API alike.
func (c Code) Status() int {
	switch c {
	case Unauthenticated:
		return http.StatusUnauthorized
	case Forbidden:
		return http.StatusForbidden
	case NotFound:
		return http.StatusNotFound
	case Invalid, Rule:
		return http.StatusUnprocessableEntity
	case VersionConflict:
		return http.StatusPreconditionFailed
	case TooLarge:
		return http.StatusRequestEntityTooLarge
	case RateLimited:
		return http.StatusTooManyRequests
	case Busy:
		return http.StatusServiceUnavailable
	default:
		return http.StatusConflict
	}
}

// Refusal is an expected no.
type Refusal struct {
	Code       Code
	Detail     string
	Violations Violations
}

func (r *Refusal) Error() string { return r.Detail }

// New returns a refusal whose sentence is made as by fmt.Sprintf.
func New(code Code, format string, args ...any) error {
	return &Refusal{Code: code, Detail: fmt.Sprintf(format, args...)}
}

// Field returns a refusal that is about one field of the request.
func Field(code Code, field, format string, args ...any) error {
	var no Violations
	no.Add(field, format, args...)
	return no.Err(code)
}

// As finds the refusal in err.
func As(err error) (*Refusal, bool) { return errors.AsType[*Refusal](err) }

// CodeOf returns the code of the refusal in err, or "" if there is none.
func CodeOf(err error) Code {
	if r, ok := As(err); ok {
		return r.Code
	}
	return ""
}
