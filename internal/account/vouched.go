package account

import (
	"context"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// This file is what single sign-on does to accounts. Package sso decides when.

// LoadAdmins queues a reading of the active admins.
func LoadAdmins(b *postgres.Batch, admins *[]Person) {
	people.Queue(b, postgres.Into(admins), "where role = 'admin' and active order by id")
}

// AddVouched queues the adding and reading of somebody for whom a provider vouches. It leaves p as
// it is if their address is in use.
func AddVouched(b *postgres.Batch, who id.Person, profile Profile, p *Person) {
	add(b, who, profile)
	b.Queue("update person set single_sign_on = true where id = $1", who)
	Load(b, who, p)
}

// Vouch queues the handing of a locked account to single sign-on. Its links and password end, so
// that whom the provider turns away has no other way in. An admin keeps their password, for the day
// when the provider is down.
func Vouch(b *postgres.Batch, p *Person) {
	if !p.SingleSignOn {
		b.Queue("update person set single_sign_on = true, password_hash = case when role = 'admin' then password_hash end where id = $1", p.ID)
		b.Queue("delete from link where person_id = $1", p.ID)
		Load(b, p.ID, p)
	}
}

// Unvouch queues the return of a locked account to being a local one, and the end of its sign-ins.
func Unvouch(b *postgres.Batch, who id.Person) {
	b.Queue("update person set single_sign_on = false, epoch = epoch + 1 where id = $1", who)
}

// Follow queues the change of a locked account to a checked profile, and returns what differs.
func Follow(b *postgres.Batch, p *Person, profile Profile) audit.Changes {
	changes := profile.ChangesSince(p.Profile)
	if len(changes) > 0 {
		p.Profile = profile
		save(b, p)
	}
	return changes
}

// RemainingCredentialsEffect describes what survives a change that only ends a person's sign-ins.
const RemainingCredentialsEffect = "Their API keys, calendar feeds and cards keep working until they are deactivated."

// RemovePassword lets an admin take away the password that somebody has beside single sign-on, with
// any link that would set one. It ends their sign-ins.
func (d *Directory) RemovePassword(ctx context.Context, by Caller, who id.Person) (isChanged bool, err error) {
	_, err = d.administer(ctx, by.Person, who, func(b *postgres.Batch, p *Person) error {
		if !p.SingleSignOn {
			return refusal.New(refusal.Rule, "%s has no single sign-on, and so needs a password. Deactivate them instead.", p.Name)
		}
		b.Queue("delete from link where person_id = $1", who)
		if !p.HasPassword {
			return nil
		}
		isChanged = true
		b.Queue("update person set password_hash = null, epoch = epoch + 1 where id = $1", who)
		audit.Append(b, audit.Entry{Type: audit.PasswordRemoved, Person: p.Who(), Actor: by.Who()})
		return by.RequireConfirmation(precondition.NewImpact("Remove the password of "+p.Name+"?", "Remove the password",
			"They are signed out everywhere, and can then sign in only through their institution.",
			RemainingCredentialsEffect))
	})
	return isChanged, err
}
