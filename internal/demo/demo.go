// Package demo makes a sample imaging core: invented people, a few months of history, and leases and
// queues that are live. Its history is played through the real rules, on a clock set back.
package demo

import (
	"context"
	cryptorand "crypto/rand"
	"fmt"
	"math/rand/v2"
	"path"
	"strings"
	"time"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/timeline"
)

// Facility is the sample facility.
type Facility struct {
	pool  *pgxpool.Pool
	desk  *handover.Desk
	clock timeline.Clock
	dice  *rand.Rand

	// visitor, staff and admin can sign in with one click.
	visitor, staff, admin account.Person
	// others are the rest of the researchers, and technician a second member of staff.
	others     []account.Person
	technician account.Person
	agentKey   account.Secret
}

// Seed fills an empty, migrated database.
func Seed(ctx context.Context, pool *pgxpool.Pool, zone string) (*Facility, error) {
	f := &Facility{pool: pool, desk: handover.NewDesk(pool, func(handover.Commit) {}), dice: rand.New(rand.NewPCG(7, 7))}
	if _, err := f.desk.EditFacility(ctx, as(account.Operator), func(s *facility.Settings) {
		s.Name, s.Zone, s.Currency = "Sample Imaging Core", zone, "EUR"
	}); err != nil {
		return nil, err
	}
	place, err := facility.Get(ctx, pool)
	if err != nil {
		return nil, err
	}
	f.clock = place.Clock
	f.desk.Now = func() time.Time { return place.Clock.Now }
	for _, step := range []func(context.Context) error{f.addPeople, f.addInstruments, f.writeHistory, f.addRules, f.keepAccounts, f.fillCalendar, f.fillFloor} {
		if err := step(ctx); err != nil {
			return nil, fmt.Errorf("make the sample facility: %w", err)
		}
	}
	return f, nil
}

// Roles returns one person of each role.
func (f *Facility) Roles() []account.Person { return []account.Person{f.visitor, f.staff, f.admin} }

func as(p account.Person) account.Caller { return account.Caller{Person: p} }

func (f *Facility) addPeople(ctx context.Context) (err error) {
	directory := account.NewDirectory(f.pool)
	add := func(name string, role account.Role, lab string) account.Person {
		if err != nil {
			return account.Person{}
		}
		var invited account.Invitation
		email := strings.ToLower(strings.Fields(name)[0]) + "@example.org"
		invited, err = directory.Invite(ctx, account.Operator, account.Profile{Name: name, Email: email, Role: role, Lab: lab})
		if err == nil {
			// Nobody knows the password: the demo's own buttons sign people in.
			invited.Person, err = directory.Accept(ctx, account.Secret(path.Base(string(invited.Link))), "", cryptorand.Text(), account.RevokeAll)
		}
		return invited.Person
	}
	labs := []string{"Structural Biology", "Cell Dynamics", "Soft Materials", "Neural Circuits"}
	f.visitor, f.admin = add("Robin Okafor", account.Researcher, labs[0]), add("Alex Lindqvist", account.Admin, "")
	f.staff, f.technician = add("Sam Moreau", account.Staff, ""), add("Noor Haddad", account.Staff, "")
	for i, name := range []string{
		"Mei Tanaka", "Jonas Weber", "Priya Raman", "Diego Alvarez", "Zoe Carter", "Kwame Mensah", "Elena Petrova", "Tomas Novak",
		"Aisha Karimi", "Liam Doyle", "Hana Kim", "Marco Bellini", "Ingrid Olsen", "Yusuf Demir", "Clara Fontaine", "Wei Zhang",
	} {
		f.others = append(f.others, add(name, account.Researcher, labs[i%len(labs)]))
	}
	return err
}

// anyone picks a researcher, and now and then the visitor.
func (f *Facility) anyone() account.Person {
	if i := f.dice.IntN(len(f.others) + 1); i < len(f.others) {
		return f.others[i]
	}
	return f.visitor
}

func (f *Facility) sample() string {
	kinds := []string{"Apoferritin grid", "HeLa mito-GFP", "Ribosome 80S grid", "Cortex slice", "Polymer film", "Organoid", "Liposome prep", "Zebrafish embryo"}
	return fmt.Sprintf("%s %d", kinds[f.dice.IntN(len(kinds))], 1+f.dice.IntN(60))
}

// quarters picks a length in quarters of an hour.
func (f *Facility) quarters(least, most int) time.Duration {
	return time.Duration(least+f.dice.IntN(most-least+1)) * 15 * time.Minute
}

// at returns an hour on the wall clock, some days from today.
func (f *Facility) at(days int, hour time.Duration) time.Time {
	return f.clock.At(f.clock.Wall(f.clock.Day(f.clock.Now, days).Start).Add(hour * time.Hour))
}
