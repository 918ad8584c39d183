package account

import (
	"context"
	"slices"
	"strings"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// EditReviewer checks a change of a person's role or instruments before it is saved. It runs in the
// edit's transaction, under the person's lock, and its error aborts the edit.
type EditReviewer func(ctx context.Context, tx *postgres.Tx, actor Caller, edited Person) error

// ProfileEdit is an admin's change to a profile.
type ProfileEdit struct {
	Apply func(*Profile)
	// WasMisdirected says that the old address belongs to somebody else. The edit must then change the
	// address, and revokes the password, sign-ins, API keys and feeds that its recipient may have.
	WasMisdirected bool
}

// Edit changes a person's profile. Admins cannot change their own role. If the address of somebody who
// is invited changes, the result has the link of a new invitation.
func (d *Directory) Edit(
	ctx context.Context, actor Caller, who id.Person, edit ProfileEdit, review EditReviewer,
) (Invitation, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return Invitation{}, err
	}
	wasInvited, err := d.hasBeenInvited(ctx, who)
	if err != nil {
		return Invitation{}, err
	}
	var link Link
	p, err := d.administerInTx(ctx, actor.Person, who, func(ctx context.Context, tx *postgres.Tx, p *Person) error {
		if err := actor.RequireVersion(p.ComputeVersion()); err != nil {
			return err
		}
		var no refusal.Violations
		old := p.Profile
		edit.Apply(&p.Profile)
		p.Profile = p.check(&no)
		if p.ID == actor.ID && p.Role != old.Role {
			no.Add("role", "Another admin has to change your role.")
		}
		isAddressChanged := !strings.EqualFold(old.Email, p.Email)
		switch {
		case !edit.WasMisdirected:
		case p.ID == actor.ID || p.SingleSignOn:
			no.Add("misdirected", "This does not apply to your own account, or to one with single sign-on.")
		case !isAddressChanged:
			no.Add("email", "Enter the correct address.")
		}
		changes := p.ChangesSince(old)
		if len(no) > 0 || len(changes) == 0 {
			return no.Err(refusal.Invalid)
		}
		if p.Role != old.Role || !slices.Equal(p.Runs, old.Runs) {
			if err := review(ctx, tx, actor, *p); err != nil {
				return err
			}
		}
		if edit.WasMisdirected {
			if err := revokeAccess(ctx, tx, actor.Who(), *p); err != nil {
				return err
			}
		}
		needsInvitation := edit.WasMisdirected || wasInvited && !p.CanSignIn()
		b := tx.Batch
		save(b, p)
		details := audit.Details{Changes: changes}
		audit.Append(b, audit.Entry{Type: audit.PersonChanged, Person: p.Who(), Actor: actor.Who(), Details: details})
		if needsInvitation && p.Active && isAddressChanged {
			link = issueLink(b, p.ID)
			audit.Append(b, audit.Entry{Type: audit.LinkIssued, Person: p.Who(), Actor: actor.Who()})
		}
		return nil
	})
	if postgres.Violates(err, "person_email") {
		err = errEmailInUse
	}
	return Invitation{Person: p, Link: link}, err
}

// revokeAccess removes the owner's password, sign-ins, API keys and feeds. The caller holds the owner's row lock.
func revokeAccess(ctx context.Context, tx *postgres.Tx, actor id.Who, owner Person) error {
	if owner.HasPassword {
		tx.Queue("update person set password_hash = null, epoch = epoch + 1 where id = $1", owner.ID)
		audit.Append(tx.Batch, audit.Entry{Type: audit.PasswordRemoved, Person: owner.Who(), Actor: actor})
	}
	return revokeCredentials(ctx, tx, actor, owner.Who(), RevokeAll)
}

// hasBeenInvited reports whether a person who has no password was ever issued a link. An import issues none.
func (d *Directory) hasBeenInvited(ctx context.Context, personID id.Person) (wasInvited bool, err error) {
	err = d.pool.QueryRow(ctx, `select exists (select from person where id = $1 and password_hash is null)
		and exists (select from audit where person_id = $1 and type in ($2, $3))`,
		personID, audit.PersonAdded, audit.LinkIssued).Scan(&wasInvited)
	return wasInvited, err
}

// Reactivate lets a deactivated person sign in again. Their keys and claims do not come back.
func (d *Directory) Reactivate(ctx context.Context, by Person, who id.Person) (isChanged bool, err error) {
	_, err = d.administer(ctx, by, who, func(b *postgres.Batch, p *Person) error {
		if !p.Active {
			isChanged = true
			b.Queue("update person set active = true where id = $1", p.ID)
			audit.Append(b, audit.Entry{Type: audit.PersonReactivated, Person: p.Who(), Actor: by.Who()})
		}
		return nil
	})
	return isChanged, err
}

// administer runs an admin's change to a person, under the person's lock.
func (d *Directory) administer(ctx context.Context, by Person, who id.Person, change func(*postgres.Batch, *Person) error) (Person, error) {
	return d.administerInTx(ctx, by, who, func(_ context.Context, tx *postgres.Tx, p *Person) error {
		return change(tx.Batch, p)
	})
}

// administerInTx is administer for a change that needs the results of its own queries.
func (d *Directory) administerInTx(
	ctx context.Context, by Person, who id.Person, change func(context.Context, *postgres.Tx, *Person) error,
) (Person, error) {
	var p Person
	if err := by.MustBeAdmin(); err != nil {
		return p, err
	}
	err := postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		Lock(tx.Batch, who, &p)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if p.ID == "" {
			return ErrUnknown
		}
		if p.Erased() {
			return errErased
		}
		return change(ctx, tx, &p)
	})
	return p, err
}

// Person returns somebody's account to themselves or to staff.
func (d *Directory) Person(ctx context.Context, by Person, who id.Person) (Person, error) {
	if by.ID != who && !by.RunsAny() {
		return Person{}, by.MustBeStaff()
	}
	return Get(ctx, d.pool, who)
}

// WithEmail finds a person by address, in any letter case, for staff.
func (d *Directory) WithEmail(ctx context.Context, by Person, email string) (Person, error) {
	if err := by.MustRunAny(); err != nil {
		return Person{}, err
	}
	unknown := refusal.New(refusal.NotFound, "Nobody has the address %s.", email)
	return people.One(ctx, d.pool, unknown, "where lower(email) = lower(trim($1))", email)
}

// Listed finds everybody in a pasted list, for staff, and refuses it if anybody has no account.
func (d *Directory) Listed(ctx context.Context, by Person, pasted string) ([]id.Person, error) {
	if err := by.MustRunAny(); err != nil {
		return nil, err
	}
	list, err := ReadAddresses(pasted)
	if err != nil {
		return nil, err
	}
	var no refusal.Violations
	found := make([]id.Person, len(list))
	for i, a := range list {
		p, err := d.WithEmail(ctx, by, a.Email)
		if refusal.CodeOf(err) == refusal.NotFound {
			no.Add("people", "%s", err)
		} else if err != nil {
			return nil, err
		}
		found[i] = p.ID
	}
	return found, no.Err(refusal.Invalid)
}

// Search picks people. Its zero fields pick all.
type Search struct {
	// Text has words that must each be part of the name, address or lab. Letter case, accents and
	// apostrophes are ignored.
	Text string
	// ByName sorts by name instead of by age.
	ByName bool
	// After is the last person of the page before.
	After id.Person
	Limit int
}

// People lists accounts, for staff.
func (d *Directory) People(ctx context.Context, by Person, s Search) ([]Person, error) {
	if err := by.MustBeStaff(); err != nil {
		return nil, err
	}
	var w postgres.Filter
	for _, word := range postgres.SplitSearchWords(s.Text) {
		w.If(true, `(strpos(search_text, (select fold_text(?))) > 0
			or lab_id in (select id from lab where strpos(fold_text(name), fold_text(?)) > 0))`, word, word)
	}
	order := postgres.Keyset{Table: "person", ID: "id"}
	if s.ByName {
		order.By = "fold_text(name)"
	}
	rest := postgres.Page(&w, order, s.After, s.Limit)
	return people.All(ctx, d.pool, rest, w.Args...)
}

// SeeInbox records that a person has seen their inbox up to an entry.
func (d *Directory) SeeInbox(ctx context.Context, by Person, newest int64) error {
	_, err := d.pool.Exec(ctx, `update person set inbox_seen = least($2, (select max(id) from audit))
		where id = $1 and inbox_seen < $2`, by.ID, newest)
	return err
}
