package web

import (
	"errors"
	"net/http"
	"net/url"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/kiosk"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/station"
	"example.com/leasebook/templates"
)

const screenCookie = "leasebook_screen"

// screen finds the kiosk or wall display that asks. Whoever may be signed in there counts for nothing.
func (v *visit) screen() (station.Station, error) {
	v.page.Viewer, v.by = account.Person{}, account.Caller{}
	v.page.URL = &url.URL{Path: "/kiosk"}
	key := account.Secret(v.cookie(screenCookie))
	if key == "" {
		return station.Station{}, station.ErrBadKey
	}
	at, err := v.Registry.WithKey(v.ctx, key, station.Kiosk, station.Wall)
	if err == nil && !v.page.Partial {
		v.keepScreenKey(key)
	}
	return at, err
}

func (v *visit) keepScreenKey(key account.Secret) {
	http.SetCookie(v.w, &http.Cookie{
		Name: screenCookie, Value: string(key), Path: "/kiosk", MaxAge: int(longestLife.Seconds()),
		HttpOnly: true, Secure: v.isHTTPS(), SameSite: http.SameSiteLaxMode,
	})
}

func kioskPage(v *visit) (templates.View, error) {
	at, err := v.screen()
	if errors.Is(err, station.ErrBadKey) && !v.page.Partial {
		return templates.Enrol(), nil
	}
	if err != nil {
		return templates.View{}, err
	}
	return v.idle(at)
}

func (v *visit) idle(at station.Station) (templates.View, error) {
	states, err := v.Counter.Idle(v.ctx, at)
	return templates.Kiosk(templates.Screen{Station: at, States: states}), errors.Join(err, v.Registry.Seen(v.ctx, at, ""))
}

func enrolScreen(v *visit, f *form) (outcome, error) {
	var key account.Secret
	err := v.limitFailures(func() (err error) {
		key, err = v.Registry.Enrol(v.ctx, f.Get("code"))
		return err
	})
	if err != nil {
		return outcome{}, err
	}
	v.keepScreenKey(key)
	return outcome{to: "/kiosk"}, v.dismiss()
}

func demoScreen(v *visit, _ *form) (outcome, error) {
	v.keepScreenKey(v.Showroom.Screens[param[station.Kind](v, "kind")])
	return outcome{to: "/kiosk"}, nil
}

// atKiosk is a handler of a kiosk's form. A refusal is shown on the screen for a moment.
type atKiosk func(*visit, *form, station.Station) (templates.View, error)

func (handle atKiosk) serve(v *visit) error {
	at, err := v.screen()
	if err != nil {
		return err
	}
	f, err := v.form()
	if err != nil {
		return err
	}
	view, err := handle(v, f, at)
	if err == nil {
		return v.render(http.StatusOK, view)
	}
	refused, ok := refusal.As(err)
	if !ok {
		return err
	}
	screen := templates.Screen{Station: at, Message: refused.Detail}
	if stranger, ok := errors.AsType[station.Stranger](err); ok {
		screen.Code, screen.ClaimURL = stranger.Code, v.URL(v.r, "/account?code="+string(stranger.Code))
	}
	return v.render(refused.Code.Status(), templates.Kiosk(screen))
}

func tap(v *visit, f *form, at station.Station) (templates.View, error) {
	greeting, err := v.Counter.Tap(v.ctx, at, f.Get("card"))
	return templates.Kiosk(templates.Screen{Station: at, Greeting: &greeting}), err
}

func pressButton(v *visit, f *form, at station.Station) (templates.View, error) {
	err := v.Counter.Press(v.ctx, at, kiosk.Press{
		Person: id.Person(f.Get("person")), Button: kiosk.Button(f.Get("button")), Instrument: id.Instrument(f.Get("instrument")),
		Lease: id.Lease(f.Get("lease")), Token: f.token(), Confirmed: f.on("confirmed"),
	})
	if err != nil {
		return templates.View{}, err
	}
	return v.idle(at)
}
