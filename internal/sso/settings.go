package sso

import (
	"context"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// Policy is what becomes of somebody whom a provider knows and the facility does not.
type Policy string

// The policies.
const (
	InviteOnly Policy = "invite_only"
	Approval   Policy = "approval"
)

const (
	maxHours  = 30 * 24
	maxGroups = 50
)

// Settings is what an admin sets. Its JSON is how it is stored.
type Settings struct {
	Newcomers Policy `json:"newcomers"`
	// Hours is how long a sign-in through a provider lasts, before the provider is asked again.
	Hours int  `json:"hours"`
	OIDC  OIDC `json:"oidc"`
	LDAP  LDAP `json:"ldap"`
}

var defaults = Settings{Newcomers: InviteOnly, Hours: 7 * 24, OIDC: defaultOIDC, LDAP: defaultLDAP}

func (s Settings) life() time.Duration { return time.Duration(s.Hours) * time.Hour }

// Groups names a provider's groups whose members have a role.
type Groups struct {
	Staff []string `json:"staff"`
	Admin []string `json:"admin"`
}

func (g Groups) mapped() bool { return len(g.Staff)+len(g.Admin) > 0 }

// role returns the role of somebody who had one, given which groups they are in. A role for which no
// group is named is neither given nor taken.
func (g Groups) role(had account.Role, isIn func(group string) bool) account.Role {
	has := func(role account.Role, groups []string) bool {
		return slices.ContainsFunc(groups, isIn) || len(groups) == 0 && had == role
	}
	switch {
	case has(account.Admin, g.Admin):
		return account.Admin
	case has(account.Staff, g.Staff):
		return account.Staff
	}
	return account.Researcher
}

func checkGroups(no *refusal.Violations, field string, typed []string) (groups []string) {
	for _, group := range typed {
		if group = no.Note(field, group); group != "" && !slices.Contains(groups, group) {
			groups = append(groups, group)
		}
		if len(groups) > maxGroups {
			no.Add(field, "Name %d groups at most.", maxGroups)
			break
		}
	}
	return groups
}

func (g Groups) compare(c *audit.Changes, provider string, old Groups) {
	c.Compare(provider+" staff groups", strings.Join(old.Staff, "; "), strings.Join(g.Staff, "; "))
	c.Compare(provider+" admin groups", strings.Join(old.Admin, "; "), strings.Join(g.Admin, "; "))
}

// compareHidden notes that a value changed, without saying from or to what.
func compareHidden(c *audit.Changes, field, from, to string) {
	switch {
	case from == to:
	case from == "":
		c.Compare(field, "none", "set")
	case to == "":
		c.Compare(field, "set", "none")
	default:
		c.Compare(field, "set", "replaced")
	}
}

func compareSwitch(c *audit.Changes, field string, from, to bool) {
	words := map[bool]string{true: "on", false: "off"}
	c.Compare(field, words[from], words[to])
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return host == "localhost" || err == nil && address.IsLoopback()
}

// Settings returns the settings to an admin.
func (g *Gate) Settings(ctx context.Context, by account.Person) (Settings, error) {
	if err := by.MustBeAdmin(); err != nil {
		return Settings{}, err
	}
	return get(ctx, g.pool)
}

// Edit lets an admin change the settings. A secret that edit does not set is kept, unless it would
// then go somewhere else than it was typed for. A provider that is off and has no address is forgotten.
// The caller's expected version is compared with that of section.
func (g *Gate) Edit(ctx context.Context, by account.Caller, section Section, edit func(*Settings)) (Settings, error) {
	var s Settings
	if err := by.MustBeAdmin(); err != nil {
		return s, err
	}
	err := postgres.Write(ctx, g.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var old Settings
		lockSettings(tx.Batch, &old)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if err := by.RequireVersion(old.ComputeVersion(section)); err != nil {
			return err
		}
		s = old
		s.OIDC.ClientSecret, s.LDAP.BindPassword = account.Password{}, account.Password{}
		edit(&s)

		var no refusal.Violations
		if s.Newcomers != InviteOnly && s.Newcomers != Approval {
			no.Add("newcomers", "The rule for newcomers must be invite_only or approval.")
		}
		if s.Hours < 1 || s.Hours > maxHours {
			no.Add("hours", "A sign-in can last from 1 to %d hours.", maxHours)
		}
		s.OIDC, s.LDAP = s.OIDC.check(&no, old.OIDC), s.LDAP.check(&no, old.LDAP)
		if changes := s.changesSince(old); len(no) == 0 && len(changes) > 0 {
			saveSettings(tx.Batch, s)
			audit.Append(tx.Batch, audit.Entry{Type: audit.SignInChanged, Actor: by.Who(), Details: audit.Details{Changes: changes}})
		}
		return no.Err(refusal.Invalid)
	})
	return s, err
}

func (s Settings) changesSince(old Settings) audit.Changes {
	var changes audit.Changes
	changes.Compare("newcomers", string(old.Newcomers), string(s.Newcomers))
	changes.Compare("hours", strconv.Itoa(old.Hours), strconv.Itoa(s.Hours))
	s.OIDC.compare(&changes, old.OIDC)
	s.LDAP.compare(&changes, old.LDAP)
	return changes
}
