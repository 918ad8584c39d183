package postgres

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5/pgconn"
)

// SQLState is a PostgreSQL error code.
type SQLState string

// The codes that Leasebook tells apart.
const (
	ReadOnlyTransaction  SQLState = "25006"
	SerializationFailure SQLState = "40001"
	DiskFull             SQLState = "53100"
	LockNotAvailable     SQLState = "55P03"
	QueryCanceled        SQLState = "57014"
	IOError              SQLState = "58030"
)

// GetSQLState returns the code of the PostgreSQL error in err, or "" if there is none.
func GetSQLState(err error) SQLState {
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return SQLState(failure.Code)
	}
	return ""
}

// IsBlocked reports whether err is a timeout or a storage failure. Unlike a lost connection or a
// deadlock, an immediate retry is unlikely to cure it.
func IsBlocked(err error) bool {
	switch GetSQLState(err) {
	case ReadOnlyTransaction, DiskFull, LockNotAvailable, QueryCanceled, IOError:
		return true
	default:
		return errors.Is(err, context.DeadlineExceeded)
	}
}
