package account

import (
	"context"
	"time"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// LinkLife is how long a one-time link works.
const LinkLife = 7 * 24 * time.Hour

// Link is a one-time link that sets a password, as a path on the server. Opening it changes nothing:
// it is used up when the password is set.
type Link string

var errDeadLink = refusal.New(refusal.NotFound, "This link has been used, replaced or has expired. Ask an admin for a new one.")

const noAdmin = "not exists (select from person where role = 'admin' and active)"

// issueLink queues a link for a person, in place of any they had.
func issueLink(b *postgres.Batch, who id.Person) Link {
	secret := NewSecret("")
	b.Queue("delete from link where person_id = $1", who)
	b.Queue("insert into link values ($1, $2, now() + $3)", secret.Hash(), who, LinkLife)
	return Link("/password/" + secret)
}

// PasswordLink makes a link with which a person sets a new password. The old one works until they do.
// Somebody with single sign-on gets one only with besideProvider, and that password then lets them in
// whatever their provider would say.
func (d *Directory) PasswordLink(ctx context.Context, by Person, who id.Person, besideProvider bool) (Link, error) {
	var link Link
	_, err := d.administer(ctx, by, who, func(b *postgres.Batch, p *Person) error {
		if !p.Active {
			return refusal.New(refusal.Rule, "%s is deactivated. Reactivate them first.", p.Name)
		}
		if p.SingleSignOn && !besideProvider {
			return refusal.New(refusal.ConfirmationRequired, "%s has single sign-on. To give them a password too, ask for one beside the provider.", p.Name)
		}
		link = issueLink(b, p.ID)
		b.Queue("update link set beside_provider = $2 where person_id = $1", p.ID, p.SingleSignOn)
		audit.Append(b, audit.Entry{Type: audit.LinkIssued, Person: p.Who(), Actor: by.Who()})
		return nil
	})
	return link, err
}

// Linked returns the person whose password a link would set.
func (d *Directory) Linked(ctx context.Context, secret Secret) (Person, error) {
	return people.One(ctx, d.pool, errDeadLink, `where active and id = (select person_id from link where hash = $1 and expires_at > now())
		and (not single_sign_on or password_hash is not null
			or exists (select from link where person_id = person.id and beside_provider and expires_at > now()))`, secret.Hash())
}

// Accept uses up a link, sets its person's password and ends their sign-ins. Somebody whose name is
// guessed can also give their own. If it replaces a password, it revokes the selected credentials.
func (d *Directory) Accept(
	ctx context.Context, secret Secret, name, password string, shouldRevoke CredentialFilter,
) (Person, error) {
	p, err := d.Linked(ctx, secret)
	if err != nil {
		return p, err
	}
	var no refusal.Violations
	name = no.Line("name", name)
	checkPassword(&no, password)
	if err := no.Err(refusal.Invalid); err != nil {
		return p, err
	}
	hash, err := d.hashPassword(WithClient(ctx, string(p.ID)), password)
	if err != nil {
		return p, err
	}
	err = postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		Lock(tx.Batch, p.ID, &p)
		if err := useLink(ctx, tx, "hash = $1", secret); err != nil {
			return err
		}
		if p.HasPassword {
			if err := revokeCredentials(ctx, tx, p.Who(), p.Who(), shouldRevoke); err != nil {
				return err
			}
		}
		if old := p.Profile; p.NameIsGuessed() && name != "" && name != p.Name {
			p.Name = name
			save(tx.Batch, &p)
			audit.Append(tx.Batch, audit.Entry{Type: audit.PersonChanged, Person: p.Who(), Actor: p.Who(), Details: audit.Details{Changes: p.ChangesSince(old)}})
		}
		setPassword(tx.Batch, p.ID, hash, &p)
		return nil
	})
	return p, err
}

// useLink deletes the links that match, and refuses unless secret's was among them.
func useLink(ctx context.Context, tx *postgres.Tx, match string, secret Secret) error {
	used := false
	postgres.Column[bool]("delete from link").Queue(tx.Batch, func(it bool) { used = used || it },
		"where "+match+" returning hash = $1", secret.Hash())
	if err := tx.Flush(ctx); err != nil {
		return err
	}
	if !used {
		return errDeadLink
	}
	return nil
}

// SetupLink returns a link that makes the first admin, or "" if the facility has an admin.
func (d *Directory) SetupLink(ctx context.Context) (Link, error) {
	secret := NewSecret("")
	made, err := d.pool.Exec(ctx, "insert into link select $1, null, now() + $2 where "+noAdmin, secret.Hash(), LinkLife)
	if err != nil || made.RowsAffected() == 0 {
		return "", err
	}
	return Link("/setup/" + secret), nil
}

// CheckSetupLink refuses a secret that would not make the first admin.
func (d *Directory) CheckSetupLink(ctx context.Context, secret Secret) error {
	_, err := postgres.Column[bool]("select true from link").One(ctx, d.pool, errDeadLink,
		"where hash = $1 and person_id is null and expires_at > now() and "+noAdmin, secret.Hash())
	return err
}

// FirstAdmin uses up every setup link and adds an admin who can sign in at once.
func (d *Directory) FirstAdmin(ctx context.Context, secret Secret, name, email, password string) (Person, error) {
	if err := d.CheckSetupLink(ctx, secret); err != nil {
		return Person{}, err
	}
	var no refusal.Violations
	p := Person{ID: id.New[id.Person](), Profile: Profile{Name: name, Email: email, Role: Admin}.check(&no)}
	checkPassword(&no, password)
	if err := no.Err(refusal.Invalid); err != nil {
		return p, err
	}
	hash, err := d.hashPassword(ctx, password)
	if err != nil {
		return p, err
	}
	err = postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		if err := useLink(ctx, tx, "person_id is null", secret); err != nil {
			return err
		}
		tx.Queue("insert into person (id, name, email, role) values ($1, $2, $3, $4)", p.ID, p.Name, p.Email, p.Role)
		audit.Append(tx.Batch, audit.Entry{Type: audit.PersonAdded, Person: p.Who(), Details: audit.Details{Name: string(Admin)}})
		setPassword(tx.Batch, p.ID, hash, &p)
		return nil
	})
	if postgres.Violates(err, "person_email") {
		err = errEmailInUse
	}
	return p, err
}
