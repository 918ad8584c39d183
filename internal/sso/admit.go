package sso

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// identity is somebody who has just proved themselves to a provider.
type identity struct {
	issuer, subject string
	name, email     string
	// verified says that the provider has made sure that the address is theirs.
	verified bool
	// groups is the provider's mapping, and isIn tells whether they are in one of its groups.
	groups Groups
	isIn   func(group string) bool
}

// profile is the account that they would get as a newcomer. It is refused if they have no address.
func (who identity) profile() (account.Profile, error) {
	p := account.Profile{Name: who.name, Email: who.email, Role: who.groups.role(account.Researcher, who.isIn)}
	if checked, err := p.Checked(); err == nil {
		return checked, nil
	}
	// A name that is missing or cannot be shown is no reason to keep somebody out.
	p.Name, _, _ = strings.Cut(who.email, "@")
	return p.Checked()
}

var (
	errDeactivated = refusal.New(refusal.Forbidden, "Your account here has been deactivated. Ask the facility’s staff.")
	errNoAddress   = refusal.New(refusal.Forbidden, "Your institution gave no email address for you, and an account here needs one. Ask the facility’s staff.")
)

// arrival is one identity being matched to an account, in a transaction.
type arrival struct {
	identity
	tx       *postgres.Tx
	settings Settings
	// offered is the profile that the provider gives, with no address if it gave none that is usable.
	offered account.Profile
	// person has the identity, and addressee its address. Either may be nobody. Both are locked.
	person, addressee account.Person
	admins            []account.Person
	// usableAdminIDs is the admins who have a password, or an identity at an enabled provider.
	usableAdminIDs []id.Person
	entries        []audit.Entry
}

// admit finds the account of an identity, joins it to the one that has its address, or has it wait
// for approval. All arrivals take the settings' lock, so that two cannot each demote one of the last
// two admins, or join one account.
func (g *Gate) admit(ctx context.Context, who identity) (Admission, error) {
	a := &arrival{identity: who}
	if profile, err := who.profile(); err == nil {
		a.offered = profile
	}
	err := postgres.Write(ctx, g.pool, func(ctx context.Context, tx *postgres.Tx) error {
		a.tx = tx
		err := a.settle(ctx)
		for _, entry := range a.entries {
			audit.Append(tx.Batch, entry)
		}
		return err
	})
	switch {
	case err != nil:
		return Admission{}, err
	case a.person.ID == "":
		g.told(a.entries)
		return Admission{}, ErrWaiting
	}
	return Admission{Person: a.person, Life: a.settings.life()}, nil
}

// settle leaves a.person as the account to sign in to, or as nobody if they wait.
func (a *arrival) settle(ctx context.Context) error {
	var owner id.Person
	lockSettings(a.tx.Batch, &a.settings)
	loadOwner(a.tx.Batch, a.issuer, a.subject, &owner)
	if err := a.tx.Flush(ctx); err != nil {
		return err
	}
	account.Lock(a.tx.Batch, owner, &a.person)
	account.LockAddressee(a.tx.Batch, a.offered.Email, &a.addressee)
	account.LoadAdmins(a.tx.Batch, &a.admins)
	loadUsableAdminIDs(a.tx.Batch, &a.usableAdminIDs)
	if err := a.tx.Flush(ctx); err != nil {
		return err
	}

	switch {
	case owner != "" && !a.person.Active:
		return errDeactivated
	case owner != "":
	case a.offered.Email == "":
		return errNoAddress
	case a.addressee.ID == "" && a.settings.Newcomers == Approval:
		return a.wait(ctx)
	default:
		if err := a.join(ctx); err != nil {
			return err
		}
	}
	a.follow()
	return nil
}

// join gives the identity the account that has its address. An account is joined once for each
// provider, so that whoever is later given the same address does not inherit it.
func (a *arrival) join(ctx context.Context) error {
	switch {
	case !a.verified:
		return refusal.New(refusal.Forbidden, "Your institution has not verified that %s is yours, so it cannot be matched to an account here.", a.offered.Email)
	case a.addressee.ID == "":
		return refusal.New(refusal.Forbidden, "There is no account here for %s. Ask the facility’s staff to invite that address.", a.offered.Email)
	case !a.addressee.Active:
		return errDeactivated
	}
	var taken bool
	loadTaken(a.tx.Batch, a.addressee.ID, a.issuer, &taken)
	if err := a.tx.Flush(ctx); err != nil {
		return err
	}
	if taken {
		return refusal.New(refusal.Forbidden, "The account for %s belongs to another sign-in. If it is yours, ask an admin to detach that one.", a.offered.Email)
	}
	a.person = a.addressee
	addIdentity(a.tx.Batch, a.issuer, a.subject, a.person.ID, true)
	account.Vouch(a.tx.Batch, &a.person)
	a.log(audit.IdentityJoined, a.person, audit.Details{Name: providerName(a.issuer)})
	return nil
}

// follow brings the account's address and role in line with the provider's. The address stays if the
// new one is unverified or somebody else's.
func (a *arrival) follow() {
	profile := a.person.Profile
	if a.verified && (a.addressee.ID == "" || a.addressee.ID == a.person.ID) {
		profile.Email = cmp.Or(a.offered.Email, profile.Email)
	}
	role := a.groups.role(profile.Role, a.isIn)
	isOtherPerson := func(adminID id.Person) bool { return adminID != a.person.ID }
	if a.person.IsAdmin() && role != account.Admin && !slices.ContainsFunc(a.usableAdminIDs, isOtherPerson) {
		a.log(audit.LastAdminKept, a.person, audit.Details{Name: string(role)})
	} else {
		profile.Role = role
	}
	if changes := account.Follow(a.tx.Batch, &a.person, profile); len(changes) > 0 {
		a.log(audit.IdentityFollowed, a.person, audit.Details{Name: providerName(a.issuer), Changes: changes})
	}
}

func (a *arrival) log(what audit.Type, about account.Person, details audit.Details) {
	a.entries = append(a.entries, audit.Entry{Type: what, Person: about.Who(), Details: details})
}

func providerName(issuer string) string {
	if issuer == ldapIssuer {
		return "the directory"
	}
	return issuer
}

func nameAndAddress(name, email string) string { return fmt.Sprintf("%s (%s)", name, email) }

// Detach lets an admin part an account from its providers, as when one has given the person a new
// subject. It ends their sign-ins. The next sign-in with their verified address joins it afresh.
func (g *Gate) Detach(ctx context.Context, actor account.Caller, who id.Person) (isChanged bool, err error) {
	if err := actor.MustBeAdmin(); err != nil {
		return false, err
	}
	if who == actor.ID {
		return false, refusal.New(refusal.Rule, "Another admin has to detach you.")
	}
	err = postgres.Write(ctx, g.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var p account.Person
		lockSettings(tx.Batch, new(Settings))
		account.Lock(tx.Batch, who, &p)
		switch err := tx.Flush(ctx); {
		case err != nil:
			return err
		case p.ID == "":
			return account.ErrUnknown
		case !p.SingleSignOn:
			return nil
		}
		isChanged = true
		removeIdentities(tx.Batch, who)
		account.Unvouch(tx.Batch, who)
		audit.Append(tx.Batch, audit.Entry{Type: audit.IdentityDetached, Person: p.Who(), Actor: actor.Who()})
		impact := precondition.NewImpact("Detach "+p.Name+" from single sign-on?", "Detach the account",
			"They are signed out everywhere.",
			account.RemainingCredentialsEffect,
			"Whoever next signs in with the verified address "+p.Email+" gets this account.")
		return actor.RequireConfirmation(impact)
	})
	return isChanged, err
}
