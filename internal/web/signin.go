package web

import (
	"cmp"
	"errors"
	"slices"

	"github.com/go-chi/chi/v5/middleware"
	"github.com/go-chi/httprate"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/sso"
	"example.com/leasebook/templates"
)

func signInPage(v *visit) (templates.View, error) {
	ways, err := v.Gate.Ways(v.ctx)
	return templates.SignIn(v.query().Get("next"), ways), err
}

func signIn(v *visit, f *form) (outcome, error) {
	err := v.limitFailures(func() error { return v.enter(v.Gate.SignIn(v.ctx, f.Get("email"), f.Get("password"))) })
	if errors.Is(err, sso.ErrWaiting) {
		return outcome{to: waitingPath}, nil
	}
	return outcome{to: cmp.Or(f.Get("next"), "/")}, err
}

// address is where the request came from. All of an IPv6 network counts as one.
func (v *visit) address() string { return httprate.CanonicalizeIP(middleware.GetClientIP(v.ctx)) }

// signOut also answers a browser whose sign-in has run out, which may still be notified.
func signOut(v *visit, _ *form) (outcome, error) {
	if v.by.ID != "" {
		defer v.Hub.SignedOut(v.by.ID)
	}
	return outcome{to: "/sign-in"}, v.dismiss()
}

func demoSignIn(v *visit, _ *form) (outcome, error) {
	for _, p := range v.Demo {
		if p.ID == param[id.Person](v, "id") {
			now, err := v.Directory.Person(v.ctx, p, p.ID)
			if err != nil {
				return outcome{}, err
			}
			return outcome{to: "/"}, v.admit(now, signInLife)
		}
	}
	return outcome{}, account.ErrUnknown
}

func setupPage(v *visit) (templates.View, error) {
	return templates.Setup(), v.Directory.CheckSetupLink(v.ctx, param[account.Secret](v, "secret"))
}

func setUp(v *visit, f *form) (outcome, error) {
	settings, err := facility.Settings{Name: f.Get("facility"), Zone: f.Get("zone")}.Check()
	if err != nil {
		f.alias("name", "facility")
		return outcome{}, err
	}
	admin, err := v.Directory.FirstAdmin(v.ctx, param[account.Secret](v, "secret"), f.Get("name"), f.Get("email"), f.Get("password"))
	if err != nil {
		return outcome{}, err
	}
	if _, err := v.Desk.EditFacility(v.ctx, account.Caller{Person: admin}, func(s *facility.Settings) { *s = settings }); err != nil {
		return outcome{}, err
	}
	return outcome{to: "/"}, v.admit(admin, signInLife)
}

func passwordPage(v *visit) (templates.View, error) {
	p, err := v.Directory.Linked(v.ctx, param[account.Secret](v, "secret"))
	if err != nil || !p.HasPassword {
		return templates.SetPassword(p, nil), err
	}
	credentials, err := v.Directory.ListCredentials(v.ctx, p)
	return templates.SetPassword(p, credentials), err
}

func setPassword(v *visit, f *form) (outcome, error) {
	// A credential that was created after the form was rendered is revoked too.
	shouldRevoke := func(credentialID string) bool {
		return slices.Contains(f.Values[templates.RevokedCredentialField], credentialID) ||
			!slices.Contains(f.Values[templates.ListedCredentialField], credentialID)
	}
	secret := param[account.Secret](v, "secret")
	p, err := v.Directory.Accept(v.ctx, secret, f.Get("name"), f.Get("password"), shouldRevoke)
	if err != nil {
		return outcome{}, err
	}
	v.Hub.SignedOut(p.ID)
	return say("Your password is set.").at("/"), v.admit(p, signInLife)
}

func forgotPage(v *visit) (templates.View, error) {
	running, err := v.Office.Running(v.ctx)
	return templates.Forgot(running), err
}

func askForReset(v *visit, f *form) (outcome, error) {
	running, err := v.Office.Running(v.ctx)
	if err != nil || !running {
		return outcome{}, err
	}
	// The text is the same for every address, so that it reveals no account.
	result := say("Check your mail. An active account is sent at most one link in %.0f minutes. "+
		"An account that signs in only through its institution is sent none.", account.ResetInterval.Minutes())
	return result.at("/sign-in"), v.Directory.AskForReset(v.ctx, f.Get("email"))
}
