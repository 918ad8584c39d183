package booking

import (
	"time"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// SaveWaiverEnd queues a write after which parts of the bundle that ended before endedAt no longer make
// the reservation IsBundleBroken.
func SaveWaiverEnd(b *postgres.Batch, reservationID id.Reservation, endedAt time.Time) {
	b.Queue("update reservation set bundle_waiver_ended_at = $2 where id = $1", reservationID, endedAt)
}
