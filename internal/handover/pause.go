package handover

import (
	"context"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// Pause locks and settles instruments in a transaction that has locked its people already, and returns
// their states. It is for an import, which has too many claims for a round. The caller may then add
// claims that overlap none of the states' nor any stored further ahead, and must make the instruments due.
func Pause(ctx context.Context, tx *postgres.Tx, slugs []id.Instrument) ([]*State, error) {
	loaded, err := scope{instruments: slugs, replicaTime: time.Now()}.lock(ctx, tx, account.Caller{}, new(account.Receipt))
	if err != nil {
		return nil, err
	}
	settled := loaded.clone()
	settled.settle()
	settled.save(tx.Batch, loaded)
	loaded.saveOverdueSpans(tx.Batch)
	return settled.states, nil
}
