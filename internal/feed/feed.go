// Package feed serves reservations to calendar programs, at secret addresses that can be revoked.
//
// A feed ends up on somebody else's servers, so it never has another person's name or note,
// whoever owns it. Calendar programs may read it only once a day: nothing urgent can depend on it.
package feed

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Feed is one secret address. Instrument is empty for its owner's own reservations.
type Feed struct {
	ID         id.Feed
	Person     id.Person
	Instrument id.Instrument
	CreatedAt  time.Time
	// Path is set only when the feed is made: its secret is stored as a hash.
	Path string
}

const columns = "id, person_id, coalesce(instrument, ''), created_at"

func query(sql string) postgres.Query[Feed] {
	return postgres.Query[Feed]{Select: sql, Fields: func(f *Feed) []any { return []any{&f.ID, &f.Person, &f.Instrument, &f.CreatedAt} }}
}

var feeds = query("select " + columns + " from feed")

const revocationEffect = "The current address stops working at once, and subscribed calendars no longer update."

// Feeds is the use cases about feeds.
type Feeds struct{ Pool *pgxpool.Pool }

// Create makes the caller a feed, in place of the one that they had for the same thing.
func (fs *Feeds) Create(ctx context.Context, by account.Caller, slug id.Instrument) (Feed, error) {
	var made Feed
	secret := account.NewSecret("")
	err := postgres.Write(ctx, fs.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		// Under the owner's lock, no feed can slip in behind a deactivation.
		account.Lock(tx.Batch, by.ID, &by.Person)
		var replaced Feed
		feeds.Queue(tx.Batch, postgres.Set(&replaced),
			"where person_id = $1 and coalesce(instrument, '') = $2", by.ID, slug)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if !by.Active {
			return refusal.New(refusal.Forbidden, "Your account is deactivated.")
		}
		if replaced.ID != "" {
			impact := precondition.NewImpact("Replace this feed’s address?", "Replace the address", revocationEffect)
			if err := by.RequireConfirmation(impact); err != nil {
				return err
			}
		}
		query("insert into feed values ($1, $2, nullif($3, ''), $4)").Queue(tx.Batch, postgres.Set(&made),
			"on conflict on constraint feed_subject do update set id = $1, hash = $4, created_at = now() returning "+columns,
			id.New[id.Feed](), by.ID, slug, secret.Hash())
		audit.Append(tx.Batch, audit.Entry{Type: audit.FeedCreated, Instrument: slug, Person: by.Who(), Actor: by.Who()})
		return nil
	})
	if postgres.Violates(err, "feed_instrument_fkey") {
		err = instrument.ErrUnknown(slug)
	}
	made.Path = "/feeds/" + string(secret) + ".ics"
	return made, err
}

// List returns the caller's feeds, oldest first.
func (fs *Feeds) List(ctx context.Context, by account.Person) ([]Feed, error) {
	return feeds.All(ctx, fs.Pool, "where person_id = $1 order by created_at", by.ID)
}

// Revoke ends one of the caller's feeds at once. One that is already gone is no error.
func (fs *Feeds) Revoke(ctx context.Context, actor account.Caller, feedID id.Feed) (isChanged bool, err error) {
	err = postgres.Write(ctx, fs.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		var revoked Feed
		query("delete from feed").Queue(tx.Batch, postgres.Set(&revoked),
			"where id = $1 and person_id = $2 returning "+columns, feedID, actor.ID)
		if err := tx.Flush(ctx); err != nil || revoked.ID == "" {
			return err
		}
		isChanged = true
		owner := actor.Who()
		audit.Append(tx.Batch, audit.Entry{
			Type: audit.FeedRevoked, Instrument: revoked.Instrument, Person: owner, Actor: owner,
		})
		impact := precondition.NewImpact("Revoke this feed?", "Revoke the feed", revocationEffect)
		return actor.RequireConfirmation(impact)
	})
	return isChanged, err
}
