package web

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/alexedwards/scs/v2"

	"example.com/leasebook/internal/account"
)

const (
	signInCookie = "leasebook"
	// signInLife is how long a sign-in lasts. There is no idle timeout, which would write on each request.
	signInLife = 30 * 24 * time.Hour

	flashCookie = "leasebook-said"
	flashLife   = time.Minute

	// longestLife is the most that browsers allow a cookie. One that must last is set afresh as it is used.
	longestLife = 400 * 24 * time.Hour
)

// newSessions returns what begins and ends sign-ins. It is not a middleware, because a request finds
// its sign-in in the same statement as its person: see account.Proof.
func newSessions(store scs.Store) *scs.SessionManager {
	sessions := scs.New()
	sessions.Store, sessions.HashTokenInStore = store, true
	return sessions
}

// cookie returns the value of one of the request's cookies, which is empty if it has none.
func (v *visit) cookie(name string) string {
	if held, err := v.r.Cookie(name); err == nil {
		return held.Value
	}
	return ""
}

// setCookie sets a cookie or, with no life, removes it. It is Secure wherever the site is reached by HTTPS.
func (v *visit) setCookie(name, value string, life time.Duration) {
	http.SetCookie(v.w, &http.Cookie{
		Name: name, Value: value, Path: "/", MaxAge: cmp.Or(int(life.Seconds()), -1),
		HttpOnly: true, Secure: v.isHTTPS(), SameSite: http.SameSiteLaxMode,
	})
}

func (v *visit) isHTTPS() bool { return strings.HasPrefix(v.URL(v.r, ""), "https:") }

// ownCookie names a cookie so that, over HTTPS, the institution's other hosts cannot plant one.
func (v *visit) ownCookie(name string) string {
	if v.isHTTPS() {
		return "__Host-" + name
	}
	return name
}

// token is that of the request's sign-in, whether or not it holds.
func (v *visit) token() account.Secret { return account.Secret(v.cookie(v.ownCookie(signInCookie))) }

// admit signs a person in, under a new token.
func (v *visit) admit(p account.Person, life time.Duration) error {
	if err := v.passDevice(p); err != nil {
		return err
	}
	ctx, err := v.sessions.Load(v.ctx, string(v.token()))
	if err != nil {
		return err
	}
	if err := v.sessions.RenewToken(ctx); err != nil {
		return err
	}
	if v.by.ID != "" {
		v.Hub.SignedOut(v.by.ID)
	}
	v.sessions.SetDeadline(ctx, v.page.Clock.Now.Add(life))
	token, _, err := v.sessions.Commit(ctx)
	if err != nil {
		return err
	}
	if err := v.Directory.Admit(ctx, p, account.Secret(token)); err != nil {
		return err
	}
	v.setCookie(v.ownCookie(signInCookie), token, life)
	return v.setKnownBrowserCookie(p)
}

// dismiss ends the request's sign-in and its browser's pushes, if it has them.
func (v *visit) dismiss() error {
	if err := v.passDevice(account.Person{}); err != nil {
		return err
	}
	ctx, err := v.sessions.Load(v.ctx, string(v.token()))
	if err != nil {
		return err
	}
	v.setCookie(v.ownCookie(signInCookie), "", 0)
	return v.sessions.Destroy(ctx)
}

// flash leaves a sentence for the next page to show.
func (v *visit) flash(text string) {
	v.setCookie(v.ownCookie(flashCookie), url.QueryEscape(text), flashLife)
}

// takeFlash returns that sentence, once.
func (v *visit) takeFlash() string {
	name := v.ownCookie(flashCookie)
	text, _ := url.QueryUnescape(v.cookie(name))
	if text != "" {
		v.setCookie(name, "", 0)
	}
	return text
}
