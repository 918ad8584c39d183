package web

import (
	"strings"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/sso"
	"example.com/leasebook/templates"
)

func signInSettingsPage(v *visit) (templates.View, error) {
	s, err := v.Gate.Settings(v.ctx, v.by.Person)
	return templates.SignInSettings(s, v.redirectAddress()), err
}

func saveSignInRules(v *visit, f *form) (outcome, error) {
	hours := f.number("hours")
	if err := f.err(); err != nil {
		return outcome{}, err
	}
	_, err := v.Gate.Edit(v.ctx, v.by, sso.RulesSection, func(s *sso.Settings) {
		s.Newcomers, s.Hours = sso.Policy(f.Get("newcomers")), hours
	})
	return say("The settings are saved."), err
}

func saveOIDC(v *visit, f *form) (outcome, error) {
	return saveProvider(v, f, sso.OIDCSection, func(s *sso.Settings) {
		s.OIDC = sso.OIDC{
			Enabled: f.on("oidc.enabled"), Name: f.Get("oidc.name"), Issuer: f.Get("oidc.issuer"),
			ClientID: f.Get("oidc.client_id"), ClientSecret: account.NewPassword(f.Get("oidc.client_secret")),
			Scopes: f.Get("oidc.scopes"), TrustEmail: f.on("oidc.trust_email"), GroupsClaim: f.Get("oidc.groups_claim"), Groups: f.groups("oidc."),
		}
	}, func() (string, error) { return v.Gate.CheckOIDC(v.ctx, v.by.Person, v.redirectAddress()) })
}

func saveLDAP(v *visit, f *form) (outcome, error) {
	return saveProvider(v, f, sso.LDAPSection, func(s *sso.Settings) {
		s.LDAP = sso.LDAP{
			Enabled: f.on("ldap.enabled"), URL: f.Get("ldap.url"), Plaintext: f.on("ldap.plaintext"), CA: f.Get("ldap.ca"),
			BindDN: f.Get("ldap.bind_dn"), BindPassword: account.NewPassword(f.Get("ldap.bind_password")),
			BaseDN: f.Get("ldap.base_dn"), UserFilter: f.Get("ldap.user_filter"),
			NameAttribute: f.Get("ldap.name_attribute"), EmailAttribute: f.Get("ldap.email_attribute"),
			GroupFilter: f.Get("ldap.group_filter"), Groups: f.groups("ldap."),
		}
	}, func() (string, error) { return v.Gate.CheckLDAP(v.ctx, v.by.Person, f.Get("login")) })
}

func (f *form) groups(prefix string) sso.Groups {
	return sso.Groups{Staff: strings.Split(f.Get(prefix+"staff_groups"), "\n"), Admin: strings.Split(f.Get(prefix+"admin_groups"), "\n")}
}

// saveProvider saves before it checks, since a secret does not come back with a refused form.
func saveProvider(
	v *visit, f *form, section sso.Section, edit func(*sso.Settings), check func() (string, error),
) (outcome, error) {
	saved, err := v.Gate.Edit(v.ctx, v.by, section, edit)
	if err != nil || f.Get("do") != "check" {
		return say("The settings are saved."), err
	}
	// If the check fails, the form comes back with these values, and must not conflict with its own save.
	f.Set(templates.VersionField, string(saved.ComputeVersion(section)))
	found, err := check()
	if refused, ok := refusal.As(err); ok {
		refused.Violations.Add("", "The settings are saved, but the check failed.")
		return outcome{}, refused.Violations.Err(refused.Code)
	}
	return say("The settings are saved. %s", found), err
}

func approveNewcomer(v *visit, f *form) (outcome, error) {
	p, err := v.Gate.Approve(v.ctx, v.by.Person, param[id.Person](v, "id"), f.Get("lab"))
	return say("%s can now sign in.", p.Name), err
}

func declineNewcomer(v *visit, _ *form) (outcome, error) {
	return say("The request is declined."), v.Gate.Decline(v.ctx, v.by, param[id.Person](v, "id"))
}

func detach(v *visit, _ *form) (outcome, error) {
	who := param[id.Person](v, "id")
	isChanged, err := v.Gate.Detach(v.ctx, v.by, who)
	if err == nil && isChanged {
		v.Hub.SignedOut(who)
	}
	const detachedText = "The account is detached from single sign-on."
	return reportChange(isChanged, detachedText, "The account was already detached."), err
}

func removePassword(v *visit, _ *form) (outcome, error) {
	who := param[id.Person](v, "id")
	isChanged, err := v.Directory.RemovePassword(v.ctx, v.by, who)
	if err == nil && isChanged {
		v.Hub.SignedOut(who)
	}
	return reportChange(isChanged, "The password is removed.", "The password had already been removed."), err
}
