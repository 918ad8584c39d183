package sso

import (
	"context"
	"strings"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

const (
	// requestLife is how long a request waits, or stays declined. After that they can ask again.
	requestLife = 30 * 24 * time.Hour
	// maxWaiting bounds what a provider that knows everybody, such as Google, can put before admins.
	maxWaiting = 200
)

// Newcomer is somebody who has asked for an account. They have none yet, and so can see nothing.
type Newcomer struct {
	// ID is the one that their account will have.
	ID          id.Person
	Name, Email string
	// Verified says that their provider has made sure of the address.
	Verified bool
	// Role is what their groups make them.
	Role     account.Role
	AskedAt  time.Time
	declined bool

	issuer, subject string
}

var (
	// ErrWaiting refuses a newcomer whom no admin has approved yet.
	ErrWaiting    = refusal.New(refusal.Forbidden, "Your request for an account is waiting for an admin.")
	errDeclined   = refusal.New(refusal.Forbidden, "Your request for an account was declined. Ask the facility’s staff.")
	errNoNewcomer = refusal.New(refusal.NotFound, "There is no such request. It may have been decided, or have run out.")
)

// wait records a request for an account. Each admin is told of it once.
func (a *arrival) wait(ctx context.Context) error {
	var (
		earlier Newcomer
		waiting int
	)
	loadRequest(a.tx.Batch, a.issuer, a.subject, &earlier, &waiting)
	switch err := a.tx.Flush(ctx); {
	case err != nil:
		return err
	case earlier.declined:
		return errDeclined
	case earlier.ID == "" && waiting >= maxWaiting:
		return refusal.New(refusal.RateLimited, "Too many people are waiting for an account. Ask the facility’s staff to invite you.")
	}
	n := Newcomer{
		ID: id.New[id.Person](), Name: a.offered.Name, Email: a.offered.Email, Verified: a.verified, Role: a.offered.Role, issuer: a.issuer, subject: a.subject,
	}
	saveNewcomer(a.tx.Batch, n)
	if earlier.ID == "" {
		for _, admin := range a.admins {
			a.entries = append(a.entries, n.entry(audit.NewcomerWaiting, admin.Who(), id.Who{}))
		}
	}
	return nil
}

func (n Newcomer) entry(as audit.Type, told, by id.Who) audit.Entry {
	return audit.Entry{Type: as, Person: told, Actor: by, Identifies: []id.Person{n.ID}, Details: audit.Details{Name: nameAndAddress(n.Name, n.Email)}}
}

// Newcomers lists who waits for approval, longest first, for an admin.
func (g *Gate) Newcomers(ctx context.Context, by account.Person) ([]Newcomer, error) {
	if err := by.MustBeAdmin(); err != nil {
		return nil, err
	}
	return listWaiting(ctx, g.pool)
}

// Approve lets an admin give a newcomer their account, in a lab if one is named. Approving again
// returns the same account, unless it names another lab.
func (g *Gate) Approve(ctx context.Context, by account.Person, who id.Person, lab string) (account.Person, error) {
	var p account.Person
	err := g.decide(ctx, by, who, func(ctx context.Context, tx *postgres.Tx, n Newcomer) error {
		if n.ID == "" {
			account.Load(tx.Batch, who, &p)
			switch err := tx.Flush(ctx); {
			case err != nil:
				return err
			case !p.SingleSignOn:
				return errNoNewcomer
			case !p.Active:
				return refusal.New(refusal.Rule, "%s was already approved, and has been deactivated since.", p.Name)
			case strings.TrimSpace(lab) != "" && !strings.EqualFold(strings.TrimSpace(lab), p.Lab):
				return refusal.New(refusal.Rule,
					"%s was already approved, with another lab. Change it on their page.", p.Name)
			}
			return nil
		}
		profile, err := account.Profile{Name: n.Name, Email: n.Email, Role: n.Role, Lab: lab}.Checked()
		if err != nil {
			return err
		}
		account.AddVouched(tx.Batch, who, profile, &p)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if p.ID == "" {
			return refusal.New(refusal.Taken, "Somebody else now has an account with the address %s.", n.Email)
		}
		addIdentity(tx.Batch, n.issuer, n.subject, who, n.Verified)
		audit.Append(tx.Batch, audit.Entry{Type: audit.NewcomerApproved, Person: p.Who(), Actor: by.Who(), Details: audit.Details{Name: string(p.Role)}})
		return nil
	})
	return p, err
}

// Decline lets an admin turn a newcomer down. An invitation to their address still lets them in.
func (g *Gate) Decline(ctx context.Context, by account.Caller, who id.Person) error {
	return g.decide(ctx, by.Person, who, func(_ context.Context, tx *postgres.Tx, n Newcomer) error {
		if n.ID == "" {
			return errNoNewcomer
		}
		if n.declined {
			return nil
		}
		declineNewcomer(tx.Batch, who)
		audit.Append(tx.Batch, n.entry(audit.NewcomerDeclined, id.Who{}, by.Who()))
		return by.RequireConfirmation(precondition.NewImpact("Decline the request of "+n.Name+"?", "Decline the request",
			n.Email+" cannot ask again for up to 30 days. An invitation still lets them in."))
	})
}

// decide runs an admin's decision under the lock that arrivals take. With no such newcomer, it gets
// the zero one.
func (g *Gate) decide(ctx context.Context, by account.Person, who id.Person, decision func(context.Context, *postgres.Tx, Newcomer) error) error {
	if err := by.MustBeAdmin(); err != nil {
		return err
	}
	return postgres.Write(ctx, g.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var n Newcomer
		lockSettings(tx.Batch, new(Settings))
		loadNewcomer(tx.Batch, who, &n)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		return decision(ctx, tx, n)
	})
}
