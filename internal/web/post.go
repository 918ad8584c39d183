package web

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/handover"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/templates"
)

// maxForm is the largest form, in bytes.
const maxForm = 256 << 10

// do is a handler of a form. Its outcome counts only if there is no error.
type do func(*visit, *form) (outcome, error)

// outcome is what follows a form that was accepted.
type outcome struct {
	// to is where to go, or empty for the form's own page. flash is what to say there.
	to, flash string
	// back shows that page at once, with this, instead of redirecting to it.
	back *templates.Attempt
}

func say(format string, args ...any) outcome { return outcome{flash: fmt.Sprintf(format, args...)} }

func (o outcome) at(address string) outcome {
	o.to = address
	return o
}

// reveal shows a secret once. It is never stored in the sign-in.
func reveal(secret templates.Secret) outcome {
	return outcome{back: &templates.Attempt{Secret: secret}}
}

// once makes a late resending of a form harmless, for a change that is not a handover round, which
// would keep its own receipt.
func (handle do) once(v *visit, f *form) (outcome, error) {
	type kept struct {
		To      string               `json:"to"`
		Flash   string               `json:"flash"`
		Secret  templates.Secret     `json:"secret"`
		Invited []account.Invitation `json:"invited"`
	}
	var fresh *outcome
	k, err := account.Once(v.ctx, v.Directory, v.by, v.token(), func(ctx context.Context, by account.Caller) (kept, error) {
		v.ctx, v.by = ctx, by
		out, err := handle(v, f)
		k := kept{To: out.to, Flash: out.flash}
		if fresh = &out; out.back != nil {
			k.Secret, k.Invited = out.back.Secret, out.back.Invited
		}
		return k, err
	})
	switch {
	case fresh != nil:
		return *fresh, err
	case k.Secret.Value != "" || len(k.Invited) > 0:
		return outcome{to: k.To, back: &templates.Attempt{Secret: k.Secret, Invited: k.Invited}}, err
	}
	return outcome{to: k.To, flash: k.Flash}, err
}

// rehearsed is the refusal of a series, with what is against each of its occurrences.
type rehearsed struct {
	error
	occurrences []handover.Occurrence
}

func (r rehearsed) Unwrap() error { return r.error }

type attemptKey struct{}

// form reads the form that was sent.
func (v *visit) form() (*form, error) {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	if err := v.r.ParseForm(); err != nil {
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			return nil, refusal.New(refusal.TooLarge, "A form can have %d kB at most.", maxForm>>10)
		}
		return nil, refusal.New(refusal.Invalid, "The form cannot be read.")
	}
	return &form{Values: v.r.PostForm, clock: v.page.Clock}, nil
}

func (handle do) serve(v *visit) error {
	f, err := v.form()
	if err != nil {
		return err
	}
	if f.Get("_key") != "" {
		// All forms on a page share its key, so the request's own contents complete it.
		digest := sha256.Sum256([]byte(v.r.URL.Path + "?" + f.Encode()))
		v.by.Key, v.by.Digest = fmt.Sprintf("%x", digest[:16]), digest[:]
	}

	if f.on(templates.DeclineField) {
		v.showAgain(f.getPageURL(), templates.Attempt{Action: v.r.URL.Path, Values: f.Values})
		return nil
	}
	v.by.Set = f.readPreconditions()
	out, err := handle(v, f)
	if required, ok := errors.AsType[*precondition.ConfirmationError](err); ok {
		return v.renderConfirmation(f, required)
	}
	if err != nil {
		refused, ok := postgres.Explain(f.addSecretHint(err))
		if _, onPage := local(f.Get("_page")); !ok || !onPage || v.wantsText() || refused.Code == refusal.Busy {
			return err
		}
		out = outcome{back: refusedAttempt(v, f, refused, err)}
	}
	if v.wantsText() {
		v.w.Header().Set("Leasebook-Message", url.PathEscape(out.flash))
		v.w.WriteHeader(http.StatusNoContent)
		return nil
	}
	to, ok := local(cmp.Or(out.to, f.Get("_page")))
	if !ok {
		to, _ = local("/")
	}
	if out.back != nil {
		v.showAgain(to, *out.back)
		return nil
	}
	if out.flash != "" {
		v.flash(out.flash)
	}
	http.Redirect(v.w, v.r, to.RequestURI(), http.StatusSeeOther)
	return nil
}

// showAgain answers with a page that shows what came of an attempt.
func (v *visit) showAgain(page *url.URL, attempt templates.Attempt) {
	again := v.r.Clone(context.WithValue(v.ctx, attemptKey{}, attempt))
	again.Method, again.URL = http.MethodGet, page
	v.showPage(v.w, again)
}

func refusedAttempt(v *visit, f *form, refused *refusal.Refusal, err error) *templates.Attempt {
	clash, _ := errors.AsType[handover.Clash](err)
	series, _ := errors.AsType[rehearsed](err)
	return &templates.Attempt{
		Action: v.r.URL.Path, Values: f.Values, Refusal: f.renamed(refused),
		Nearest: clash.Nearest, Occurrences: series.occurrences,
	}
}

// query returns the address's parameters as a form.
func (v *visit) query() *form { return &form{Values: v.r.URL.Query(), clock: v.page.Clock} }

// searched keeps a search form's fields filled in, and shows any refusal on it rather than in its place.
func (v *visit) searched(f *form, err error) error {
	refused, ok := refusal.As(err)
	if err != nil && (!ok || refused.Code == refusal.Forbidden) {
		return err
	}
	v.page.Attempt = templates.Attempt{Action: v.r.URL.Path, Values: f.Values, Refusal: refused}
	return nil
}
