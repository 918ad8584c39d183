// Package facility owns the settings that hold for the whole facility, and its time: the one reading
// of the database's clock by which a transaction decides, and the record of downtime. Each replica's
// Monitor probes whether the database accepts changes, and only a successful probe advances the heartbeat.
package facility

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // so that every replica knows the same zones, whatever its host has
	"unicode/utf8"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/timeline"
)

// Settings are what an admin sets for the facility.
type Settings struct {
	Name string
	// Zone is an IANA name, such as "Europe/Zurich".
	Zone   string
	Hour12 bool
	// HideNames keeps researchers from seeing one another's names.
	HideNames bool
	// Currency labels amounts, such as "EUR". It may be empty.
	Currency string
}

// Facility is the settings, with a reading of the database's clock.
type Facility struct {
	Settings
	// Priced says that there is a rate. Without one, nobody sees anything about money.
	Priced bool
	Clock  timeline.Clock
	// Snapshot is what had been committed.
	Snapshot postgres.Snapshot
}

// ComputeVersion returns the version that edit forms and ETags carry.
func (s Settings) ComputeVersion() precondition.Version { return precondition.VersionOf(s) }

// Check returns the settings tidied, or says what is wrong with them.
func (s Settings) Check() (Settings, error) {
	var no refusal.Violations
	s.Name = no.Required("name", no.Line("name", s.Name), "the facility a name")
	if s.Currency = no.Line("currency", s.Currency); utf8.RuneCountInString(s.Currency) > 5 {
		no.Add("currency", "Give the currency as a code or a sign, like EUR or $.")
	}
	s.Zone = strings.ReplaceAll(strings.TrimSpace(s.Zone), " ", "_")
	if _, err := location(s.Zone); err != nil || s.Zone == "" || s.Zone == "Local" {
		no.Add("zone", "“%s” is not a time zone. Name it by region and city, with capitals, like America/New_York.", s.Zone)
	}
	return s, no.Err(refusal.Invalid)
}

var locations sync.Map

// location is time.LoadLocation, which reads a file on each call, remembered.
func location(name string) (*time.Location, error) {
	if known, ok := locations.Load(name); ok {
		return known.(*time.Location), nil
	}
	zone, err := time.LoadLocation(name)
	if err == nil {
		locations.Store(name, zone)
	}
	return zone, err
}

// Load queues a reading of the settings and of the database's clock, the only clock that decides
// anything. Queued after a statement that waits for a lock, it gives the time after the wait.
func Load(b *postgres.Batch, f *Facility) {
	const query = "select t, name, zone, hour12, hide_names, currency, exists (select from rate), " + postgres.CurrentSnapshot +
		" from facility, clock_timestamp() t"
	b.Queue(query).QueryRow(func(row pgx.Row) (err error) {
		err = row.Scan(&f.Clock.Now, &f.Name, &f.Zone, &f.Hour12, &f.HideNames, &f.Currency, &f.Priced, (*string)(&f.Snapshot))
		if err != nil {
			return err
		}
		f.Clock.Hour12 = f.Hour12
		f.Clock.Zone, err = location(f.Zone)
		return err
	})
}

// Get reads the settings and the clock.
func Get(ctx context.Context, pool *pgxpool.Pool) (Facility, error) {
	var f Facility
	b := &postgres.Batch{}
	Load(b, &f)
	if err := pool.SendBatch(ctx, b).Close(); err != nil {
		return f, fmt.Errorf("read the facility: %w", err)
	}
	return f, nil
}

// Edit changes the settings in tx if they meet the preconditions, and logs what changed.
func Edit(ctx context.Context, tx *postgres.Tx, by id.Who, preconditions precondition.Set, edit func(*Settings)) (Settings, error) {
	var old Facility
	tx.Queue("select from facility for update")
	Load(tx.Batch, &old)
	if err := tx.Flush(ctx); err != nil {
		return Settings{}, err
	}
	if err := preconditions.RequireVersion(old.ComputeVersion()); err != nil {
		return Settings{}, err
	}
	s := old.Settings
	edit(&s)
	s, err := s.Check()
	if err != nil {
		return s, err
	}

	var changes audit.Changes
	changes.Compare("name", old.Name, s.Name)
	changes.Compare("zone", old.Zone, s.Zone)
	changes.Compare("12-hour clock", strconv.FormatBool(old.Hour12), strconv.FormatBool(s.Hour12))
	changes.Compare("hiding of names", strconv.FormatBool(old.HideNames), strconv.FormatBool(s.HideNames))
	changes.Compare("currency", old.Currency, s.Currency)
	if len(changes) > 0 {
		tx.Queue("update facility set name = $1, zone = $2, hour12 = $3, hide_names = $4, currency = $5", s.Name, s.Zone, s.Hour12, s.HideNames, s.Currency)
		audit.Append(tx.Batch, audit.Entry{Type: audit.FacilityChanged, Actor: by, Details: audit.Details{Changes: changes}})
	}
	return s, nil
}
