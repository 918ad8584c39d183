package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/sso"
)

// SignIn is the settings of single sign-on. They never show a secret.
type SignIn struct {
	Newcomers       sso.Policy `json:"newcomers"`
	Hours           int        `json:"hours" doc:"How long a sign-in through a provider lasts."`
	RedirectAddress string     `json:"redirect_address" doc:"To be registered with the OpenID provider."`
	OIDC            OIDC       `json:"oidc"`
	LDAP            LDAP       `json:"ldap"`
}

// Groups names a provider's groups whose members have a role.
type Groups struct {
	Staff []string `json:"staff_groups" required:"false"`
	Admin []string `json:"admin_groups" required:"false"`
}

func newGroups(g sso.Groups) Groups {
	return Groups{Staff: append([]string{}, g.Staff...), Admin: append([]string{}, g.Admin...)}
}

// OIDC is the settings of an OpenID Connect provider.
type OIDC struct {
	Enabled      bool   `json:"enabled"`
	Name         string `json:"name" required:"false" doc:"Follows “Sign in with” on the button."`
	Issuer       string `json:"issuer" required:"false" example:"https://login.example.edu"`
	ClientID     string `json:"client_id" required:"false"`
	ClientSecret string `json:"client_secret,omitempty" writeOnly:"true" doc:"Left out, the stored one is kept, unless the issuer changes."`
	Scopes       string `json:"scopes" required:"false" example:"openid email profile"`
	TrustEmail   bool   `json:"trust_email" required:"false" doc:"Takes an address as verified when the provider does not say whether it is."`
	GroupsClaim  string `json:"groups_claim" required:"false"`
	Groups
}

func newOIDC(o sso.OIDC) OIDC {
	return OIDC{
		Enabled: o.Enabled, Name: o.Name, Issuer: o.Issuer, ClientID: o.ClientID,
		Scopes: o.Scopes, TrustEmail: o.TrustEmail, GroupsClaim: o.GroupsClaim, Groups: newGroups(o.Groups),
	}
}

func (o OIDC) apply(s *sso.Settings) {
	s.OIDC = sso.OIDC{
		Enabled: o.Enabled, Name: o.Name, Issuer: o.Issuer, ClientID: o.ClientID, ClientSecret: account.NewPassword(o.ClientSecret),
		Scopes: o.Scopes, TrustEmail: o.TrustEmail, GroupsClaim: o.GroupsClaim, Groups: sso.Groups(o.Groups),
	}
}

// LDAP is the settings of a directory.
type LDAP struct {
	Enabled        bool   `json:"enabled"`
	URL            string `json:"url" required:"false" example:"ldaps://ldap.example.edu" doc:"With ldap://, StartTLS is used."`
	Plaintext      bool   `json:"plaintext" required:"false" doc:"Leaves out StartTLS."`
	CA             string `json:"ca" required:"false" doc:"Certificates in PEM, trusted in place of the system’s."`
	BindDN         string `json:"bind_dn" required:"false" doc:"Empty to search anonymously."`
	BindPassword   string `json:"bind_password,omitempty" writeOnly:"true" doc:"Left out, the stored one is kept, unless the server changes."`
	BaseDN         string `json:"base_dn" required:"false"`
	UserFilter     string `json:"user_filter" required:"false" example:"(uid={login})"`
	NameAttribute  string `json:"name_attribute" required:"false"`
	EmailAttribute string `json:"email_attribute" required:"false"`
	GroupFilter    string `json:"group_filter" required:"false" example:"(member={dn})" doc:"Empty to read memberOf."`
	Groups
}

func newLDAP(l sso.LDAP) LDAP {
	return LDAP{
		Enabled: l.Enabled, URL: l.URL, Plaintext: l.Plaintext, CA: l.CA, BindDN: l.BindDN, BaseDN: l.BaseDN, UserFilter: l.UserFilter,
		NameAttribute: l.NameAttribute, EmailAttribute: l.EmailAttribute, GroupFilter: l.GroupFilter, Groups: newGroups(l.Groups),
	}
}

func (l LDAP) apply(s *sso.Settings) {
	s.LDAP = sso.LDAP{
		Enabled: l.Enabled, URL: l.URL, Plaintext: l.Plaintext, CA: l.CA, BindDN: l.BindDN, BindPassword: account.NewPassword(l.BindPassword),
		BaseDN: l.BaseDN, UserFilter: l.UserFilter, NameAttribute: l.NameAttribute, EmailAttribute: l.EmailAttribute,
		GroupFilter: l.GroupFilter, Groups: sso.Groups(l.Groups),
	}
}

// Finding is what a check that passed has found. One that fails is refused, naming the setting.
type Finding struct {
	Detail string `json:"detail"`
}

// Newcomer is somebody who waits for an account.
type Newcomer struct {
	ID       id.Person    `json:"id" doc:"The one that their account will have."`
	Name     string       `json:"name"`
	Email    string       `json:"email"`
	Verified bool         `json:"verified" doc:"Whether their provider has made sure of the address."`
	Role     account.Role `json:"role"`
	AskedAt  time.Time    `json:"asked_at"`
}

func newNewcomer(n sso.Newcomer) Newcomer {
	return Newcomer{ID: n.ID, Name: n.Name, Email: n.Email, Verified: n.Verified, Role: n.Role, AskedAt: n.AskedAt.UTC()}
}

func (r routes) signIn() {
	redirect := func(ctx context.Context) string { return r.URL(callOf(ctx).request, sso.RedirectPath) }
	show := func(ctx context.Context, s sso.Settings) SignIn {
		return SignIn{Newcomers: s.Newcomers, Hours: s.Hours, RedirectAddress: redirect(ctx), OIDC: newOIDC(s.OIDC), LDAP: newLDAP(s.LDAP)}
	}

	answer(r.withVersion(), op{"get-sign-in", http.MethodGet, "/sign-in", "Get the settings of single sign-on (admin)"},
		func(ctx context.Context, by account.Caller, _ *struct{}) (SignIn, error) {
			s, err := r.Gate.Settings(ctx, by.Person)
			if err == nil {
				setETag(ctx, s.ComputeVersion(sso.AllSections))
			}
			return show(ctx, s), err
		})

	type SignInEdit struct {
		Newcomers *sso.Policy `json:"newcomers,omitempty" enum:"invite_only,approval"`
		Hours     *int        `json:"hours,omitempty"`
		OIDC      *OIDC       `json:"oidc,omitempty" doc:"Replaces all of the provider’s settings."`
		LDAP      *LDAP       `json:"ldap,omitempty" doc:"Replaces all of the directory’s settings."`
	}
	answer(r.withVersion(), op{"edit-sign-in", http.MethodPatch, "/sign-in", "Change the settings of single sign-on (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body SignInEdit }) (SignIn, error) {
			s, err := r.Gate.Edit(ctx, by, sso.AllSections, func(s *sso.Settings) {
				patch(&s.Newcomers, in.Body.Newcomers)
				patch(&s.Hours, in.Body.Hours)
				if in.Body.OIDC != nil {
					in.Body.OIDC.apply(s)
				}
				if in.Body.LDAP != nil {
					in.Body.LDAP.apply(s)
				}
			})
			if err == nil {
				setETag(ctx, s.ComputeVersion(sso.AllSections))
			}
			return show(ctx, s), err
		})

	answer(r, op{"check-oidc", http.MethodPost, "/sign-in/oidc/check", "Try the OpenID provider’s settings (admin)"},
		func(ctx context.Context, by account.Caller, _ *struct{}) (Finding, error) {
			found, err := r.Gate.CheckOIDC(ctx, by.Person, redirect(ctx))
			return Finding{found}, err
		})

	type LookUp struct {
		Login string `json:"login,omitempty" doc:"Somebody to look up, by what they would type."`
	}
	answer(r, op{"check-ldap", http.MethodPost, "/sign-in/ldap/check", "Try the directory’s settings (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body *LookUp }) (Finding, error) {
			found, err := r.Gate.CheckLDAP(ctx, by.Person, orZero(in.Body).Login)
			return Finding{found}, err
		})

	act(r, op{"detach", http.MethodPost, "/people/{id}/detach", "Part an account from single sign-on (admin)"},
		func(ctx context.Context, by account.Caller, in *OnPerson) error {
			_, err := r.Gate.Detach(ctx, by, in.ID)
			return r.signingOut(in.ID, err)
		})

	act(r, op{"remove-password", http.MethodDelete, "/people/{id}/password", "Remove a password that is beside single sign-on (admin)"},
		func(ctx context.Context, by account.Caller, in *OnPerson) error {
			_, err := r.Directory.RemovePassword(ctx, by, in.ID)
			return r.signingOut(in.ID, err)
		})

	r.newcomers()
}

// signingOut ends a person's streams, unless the change that ends their sign-ins has failed.
func (r routes) signingOut(who id.Person, err error) error {
	if err == nil {
		r.Hub.SignedOut(who)
	}
	return err
}

func (r routes) newcomers() {
	answer(r, op{"list-newcomers", http.MethodGet, "/newcomers", "List who waits for an account (admin)"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Newcomer], error) {
			waiting, err := r.Gate.Newcomers(ctx, by.Person)
			return pageOfAll(waiting, err, *in, func(n sso.Newcomer) string { return string(n.ID) }, newNewcomer)
		})

	type Welcome struct {
		Lab string `json:"lab,omitempty"`
	}
	answer(r, op{"approve-newcomer", http.MethodPost, "/newcomers/{id}/approve", "Give a newcomer their account (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnPerson
			Body *Welcome
		}) (Person, error) {
			p, err := r.Gate.Approve(ctx, by.Person, in.ID, orZero(in.Body).Lab)
			return newPerson(p), err
		})

	act(r, op{"decline-newcomer", http.MethodPost, "/newcomers/{id}/decline", "Turn a newcomer down (admin)"},
		func(ctx context.Context, by account.Caller, in *OnPerson) error {
			return r.Gate.Decline(ctx, by, in.ID)
		})
}
