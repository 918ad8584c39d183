package postgres

import (
	"context"
	"errors"
	"io"
	"net"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"

	"example.com/leasebook/internal/refusal"
)

// Violates reports whether err is PostgreSQL upholding the named constraint.
func Violates(err error, constraint string) bool {
	failure, ok := errors.AsType[*pgconn.PgError](err)
	return ok && strings.HasPrefix(failure.Code, "23") && failure.ConstraintName == constraint
}

// Explain returns the refusal that an error amounts to, if it is one or if the database turned the
// request down for a reason that its sender can act on. Any other error is a failure.
func Explain(err error) (*refusal.Refusal, bool) {
	const badCharacter, untranslatable, timeOverflow = "22021", "22P05", "22008"
	switch failure, fromDatabase := errors.AsType[*pgconn.PgError](err); {
	case Violates(err, "claim_overlap"):
		err = refusal.New(refusal.Taken, "Something else has that time.")
	case Violates(err, "admin_access"):
		err = refusal.New(refusal.Rule, "No admin would be able to sign in after this change, so it was not made. "+
			"First give an admin a password, or make another person who can sign in an admin.")
	case fromDatabase && (failure.Code == badCharacter || failure.Code == untranslatable):
		err = refusal.New(refusal.Invalid, "The request has a character that is not text.")
	case fromDatabase && failure.Code == timeOverflow:
		err = refusal.New(refusal.Invalid, "The request has a time that is out of range.")
	case IsUnavailable(err):
		err = refusal.New(refusal.Busy, "The database is busy or away. Try again in a moment.")
	}
	return refusal.As(err)
}

// IsUnavailable reports whether err means that the database is unreachable, overloaded or refusing writes.
func IsUnavailable(err error) bool {
	if _, ok := errors.AsType[*pgconn.ConnectError](err); ok {
		return true
	}
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		const idleTooLong = "25P03"
		switch failure.Code[:2] {
		case "08", "40", "53", "57": // connection, rollback, resources, operator intervention
			return true
		}
		return IsBlocked(err) || failure.Code == idleTooLong
	}
	_, network := errors.AsType[net.Error](err)
	return network || pgconn.SafeToRetry(err) ||
		errors.Is(err, context.DeadlineExceeded) || errors.Is(err, context.Canceled) || errors.Is(err, io.ErrUnexpectedEOF)
}

// Ignore passes on any error but the one that is expected.
func Ignore(err, expected error) error {
	if errors.Is(err, expected) {
		return nil
	}
	return err
}
