package integration

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/leasebook/test/testenv"
)

func TestRetryAfterBusyCreatesPersonOnce(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	admin := f.Admin.WithHeader("Idempotency-Key", "invite").AllowBusy()
	person := testenv.Object{"name": "Ada", "email": "ada@example.org"}
	restore := f.FailWrites("person", "55P03")
	admin.Post("/people", person).ExpectErrorCode("busy")
	restore()

	created := admin.Post("/people", person)
	replayed := admin.Post("/people", person)

	created.ExpectStatus(http.StatusCreated)
	assert.Equal(t, created.Body, replayed.Body)
}

func TestRetryAfterBusyEditsInstrument(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	f.CreateInstrument("tem")
	admin := f.Admin.WithHeader("Idempotency-Key", "rename").AllowBusy()
	release := f.HoldLock("select from instrument for no key update")
	admin.Patch("/instruments/tem", testenv.Object{"name": "Titan"}).ExpectErrorCode("busy")
	release()

	admin.Patch("/instruments/tem", testenv.Object{"name": "Titan"}).ExpectStatus(http.StatusOK)

	admin.Get("/instruments/tem").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"name": "Titan"})
}

// A server that dies before its transaction commits leaves the key claimed, as a failed release does.
func TestRetryTakesOverKeyThatWasNotReleased(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	admin := f.Admin.WithHeader("Idempotency-Key", "invite").AllowBusy()
	person := testenv.Object{"name": "Ada", "email": "ada@example.org"}
	restore := f.FailWrites("person", "55P03")
	f.FailStatements("delete", "receipt", "57P01")
	admin.Post("/people", person).ExpectErrorCode("busy")
	restore()

	admin.Post("/people", person).ExpectStatus(http.StatusCreated)
}

func TestRetryIsNotAppliedAgainWhenResponseWasNotStored(t *testing.T) {
	t.Parallel()
	f := testenv.NewWithClock(t)
	admin := f.Admin.WithHeader("Idempotency-Key", "rename").AllowBusy()
	f.FailStatements("update of answer", "receipt", "57P01")
	admin.Patch("/facility", testenv.Object{"name": "Cryo"}).ExpectStatus(http.StatusOK)
	f.Admin.Patch("/facility", testenv.Object{"name": "Imaging"}).ExpectStatus(http.StatusOK)

	admin.Patch("/facility", testenv.Object{"name": "Cryo"}).ExpectErrorCode("already_applied")

	admin.Get("/facility").ExpectStatus(http.StatusOK).ExpectFields(testenv.Object{"name": "Imaging"})
}
