// Package station owns the machines in the instrument room that have keys of their own (kiosks, wall
// displays and agents) and the cards that people tap at kiosks. Codes and keys are stored as hashes.
// A card's number proves nothing by itself, since anyone can type one: it counts only at a kiosk.
package station

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/ratelimit"
	"example.com/leasebook/internal/refusal"
)

// CodeLife is how long a code works, for a screen or for a card.
const CodeLife = 15 * time.Minute

// Kind is what a station is.
type Kind string

// The kinds.
const (
	// Kiosk takes cards, and acts on its own instruments alone.
	Kiosk Kind = "kiosk"
	// Wall shows its instruments, or all if it has none, and changes nothing.
	Wall Kind = "wall"
	// Agent runs on the PC of its one instrument.
	Agent Kind = "agent"
)

// Station is a machine with a key, or a screen that waits for its code.
type Station struct {
	ID          id.Station
	Kind        Kind
	Name        string
	Instruments []id.Instrument
	Enrolled    bool
	SeenAt      time.Time
	// Offline and Trouble are what is wrong with an agent.
	Offline bool
	Trouble string
	// Tapper is who tapped a card there in the last moments, if anyone.
	Tapper id.Person
}

// Registry is the use cases about stations and cards. Each checks that the caller is allowed.
type Registry struct {
	pool *pgxpool.Pool
	// logged is told of audit entries once they are committed.
	logged func([]audit.Entry)
	// unknownCards limits the enrolment codes that each kiosk issues.
	unknownCards *ratelimit.FailureLimiter
	// guesses limits the different unknown numbers at each kiosk, and unknownNumbers has the recent ones.
	guesses, unknownNumbers *ratelimit.FailureLimiter
}

// NewRegistry returns the registry of the facility in pool.
func NewRegistry(pool *pgxpool.Pool, logged func([]audit.Entry)) *Registry {
	return &Registry{
		pool:           pool,
		logged:         logged,
		unknownCards:   ratelimit.NewFailureLimiter(maxUnknownCards, time.Minute),
		guesses:        ratelimit.NewFailureLimiter(maxGuesses, guessWindow),
		unknownNumbers: ratelimit.NewFailureLimiter(1, guessWindow),
	}
}

// write runs work in a transaction, and appends the entries that it returns.
func (r *Registry) write(ctx context.Context, work func(context.Context, *postgres.Tx) ([]audit.Entry, error)) error {
	var entries []audit.Entry
	err := postgres.Write(ctx, r.pool, func(ctx context.Context, tx *postgres.Tx) (err error) {
		entries, err = work(ctx, tx)
		for _, entry := range entries {
			audit.Append(tx.Batch, entry)
		}
		return err
	})
	if err == nil && len(entries) > 0 {
		r.logged(entries)
	}
	return err
}

func (s Station) entry(as audit.Type, by id.Who) audit.Entry {
	entry := audit.Entry{Type: as, Actor: by, Details: audit.Details{Name: s.Name, Cause: string(s.Kind), Reason: s.Trouble}}
	if len(s.Instruments) == 1 {
		entry.Instrument = s.Instruments[0]
	}
	return entry
}

// mayManage refuses anyone who is not staff of all that a station can see or do.
func (s Station) mayManage(by account.Person) error {
	if s.Kind == Wall || slices.ContainsFunc(s.Instruments, func(slug id.Instrument) bool { return !by.IsStaffOf(slug) }) {
		return by.MustBeStaff()
	}
	return nil
}

// newCode returns a code that is easy to type: 40 bits, in letters and digits that are not alike.
func newCode() account.Secret {
	text := strings.NewReplacer("I", "8", "O", "9").Replace(rand.Text())
	return account.Secret(text[:4] + "-" + text[4:8])
}

// codeHash hashes a code however it was typed.
func codeHash[T ~string](typed T) []byte {
	return account.Secret(strings.ToUpper(strings.NewReplacer("-", "", " ", "").Replace(string(typed)))).Hash()
}

// Add registers a station. It returns an agent's key, which replaces the instrument's last, or else
// the one-time code to be typed on the screen.
func (r *Registry) Add(ctx context.Context, by account.Caller, s Station) (Station, account.Secret, error) {
	var no refusal.Violations
	s.ID, s.Name = id.New[id.Station](), no.Required("name", no.Line("name", s.Name), "it a name")
	s.Instruments = append([]id.Instrument{}, slices.Compact(slices.Sorted(slices.Values(s.Instruments)))...)
	switch {
	case s.Kind == Agent && len(s.Instruments) != 1:
		no.Add("instruments", "An agent is for exactly one instrument.")
	case s.Kind == Kiosk && len(s.Instruments) == 0:
		no.Add("instruments", "Choose the kiosk’s instruments.")
	case s.Kind != Agent && s.Kind != Kiosk && s.Kind != Wall:
		no.Add("kind", "The kind must be kiosk, wall or agent.")
	}
	if err := by.MustRunAny(); err != nil {
		return s, "", err
	}
	if err := s.mayManage(by.Person); err != nil {
		return s, "", err
	}
	if err := no.Err(refusal.Invalid); err != nil {
		return s, "", err
	}

	secret := newCode()
	if s.Enrolled = s.Kind == Agent; s.Enrolled {
		secret = account.NewSecret("lba_")
	}
	return s, secret, r.write(ctx, func(ctx context.Context, tx *postgres.Tx) ([]audit.Entry, error) {
		if s.Kind == Agent {
			if err := confirmAgentReplacement(ctx, tx, by, s.Instruments); err != nil {
				return nil, err
			}
		}
		return []audit.Entry{s.entry(audit.StationAdded, by.Who())}, insert(ctx, tx, s, secret)
	})
}

func confirmAgentReplacement(ctx context.Context, tx *postgres.Tx, actor account.Caller, slugs []id.Instrument) error {
	var current Station
	stations.Queue(tx.Batch, postgres.Set(&current), "where kind = 'agent' and instruments = $1 for update", slugs)
	if err := tx.Flush(ctx); err != nil || current.ID == "" {
		return err
	}
	return actor.RequireConfirmation(precondition.NewImpact("Replace the key of "+current.Name+"?", "Replace the key",
		"The agent is disconnected at once, until somebody puts the new key in its file."))
}

// Enrol uses up a screen's code, and returns its key.
func (r *Registry) Enrol(ctx context.Context, code string) (account.Secret, error) {
	key := account.NewSecret("lbs_")
	return key, r.write(ctx, func(ctx context.Context, tx *postgres.Tx) ([]audit.Entry, error) {
		var s Station
		changed("update station set code_hash = null, key_hash = $2 where code_hash = $1 and code_until > now()").
			Queue(tx.Batch, postgres.Set(&s), "", codeHash(code), key.Hash())
		if err := tx.Flush(ctx); err != nil || s.ID != "" {
			return []audit.Entry{s.entry(audit.StationEnrolled, id.Who{})}, err
		}
		return nil, refusal.Field(refusal.Invalid, "code", "That code is wrong, used or older than %.0f minutes. Staff can make a new one.", CodeLife.Minutes())
	})
}

// Viewer is the name under which a station's streams are open.
func (s Station) Viewer() account.Person { return account.Person{ID: id.Person(s.ID)} }

// Revoke ends a station's key at once, and has hangUp end its streams. One that is already gone is
// no error.
func (r *Registry) Revoke(
	ctx context.Context, actor account.Caller, stationID id.Station, hangUp func(id.Person),
) (isChanged bool, err error) {
	if err := actor.MustRunAny(); err != nil {
		return false, err
	}
	var s Station
	err = r.write(ctx, func(ctx context.Context, tx *postgres.Tx) ([]audit.Entry, error) {
		changed("delete from station where id = $1").Queue(tx.Batch, postgres.Set(&s), "", stationID)
		if err := tx.Flush(ctx); err != nil || s.ID == "" {
			return nil, err
		}
		if err := s.mayManage(actor.Person); err != nil {
			return nil, err
		}
		impact := precondition.NewImpact("Revoke "+s.Name+"?", "Revoke the station",
			"It is disconnected at once. To restore it, somebody has to set it up again with a new code or key.")
		return []audit.Entry{s.entry(audit.StationRevoked, actor.Who())}, actor.RequireConfirmation(impact)
	})
	if err != nil || s.ID == "" {
		return false, err
	}
	hangUp(s.Viewer().ID)
	return true, nil
}

// Stations lists the stations that the caller manages, oldest first.
func (r *Registry) Stations(ctx context.Context, by account.Person) ([]Station, error) {
	if err := by.MustRunAny(); err != nil {
		return nil, err
	}
	all, err := stations.All(ctx, r.pool, "where key_hash is not null or code_until > now() order by id")
	return slices.DeleteFunc(all, func(s Station) bool { return s.mayManage(by) != nil }), err
}

// ErrBadKey refuses a key that is no station's.
var ErrBadKey = refusal.New(refusal.Unauthenticated, "This key is not an enrolled station’s. It may have been revoked.")

// WithKey returns the station of one of the kinds whose key this is.
func (r *Registry) WithKey(ctx context.Context, key account.Secret, kinds ...Kind) (Station, error) {
	return stations.One(ctx, r.pool, ErrBadKey, "where key_hash = $1 and kind = any($2)", key.Hash(), kinds)
}
