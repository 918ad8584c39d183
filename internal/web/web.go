// Package web is the pages. A handler parses, calls one use case and renders a template: rules and
// permissions live in the use cases, which the API shares.
//
// Every form says which page it is on. When it is refused, that page is rendered again with what was
// typed and with the reasons beside the fields, so no handler has to do that for itself.
package web

import (
	"net/http"
	"time"

	"github.com/alexedwards/scs/v2"
	"github.com/go-chi/chi/v5"
	"github.com/go-chi/httprate"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/ratelimit"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/usecase"
	"example.com/leasebook/templates"
)

// Config is what the pages work with.
type Config struct {
	*usecase.Set
	// Sessions stores the sign-ins.
	Sessions scs.Store
	// Origin is the facility's public origin, if it is configured.
	Origin string
	// Rate is how many requests a second one person, or one signed-out address, can make, or zero for no limit.
	Rate int
	// Demo lists who can sign in with one click. With nobody, that route does not exist.
	Demo []account.Person
	// Showroom is the demo's instrument room, or nil.
	Showroom *templates.Showroom
}

// site is the running pages.
type site struct {
	Config
	sessions *scs.SessionManager
	// pages is the routes that render a page, which a refused form can come back to.
	pages    chi.Router
	requests *httprate.RateLimiter
	failures *ratelimit.FailureLimiter
}

// Handler serves all pages, forms and streams.
type Handler struct {
	http.Handler
	// Routers have its routes between them.
	Routers []chi.Routes
}

// New assembles the pages.
func New(config Config) (*Handler, error) {
	s := &site{Config: config, sessions: newSessions(config.Sessions), pages: chi.NewRouter()}
	s.failures = ratelimit.NewFailureLimiter(maxFailures, failureWindow)
	s.requests = httprate.NewRateLimiter(config.Rate, time.Second)

	router := chi.NewRouter()
	s.routes(router)
	router.NotFound(s.routePage)
	router.MethodNotAllowed(s.routePage)

	crossOrigin := http.NewCrossOriginProtection()
	crossOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		s.blank(w, r).fail(refusal.New(refusal.Forbidden, "That form was sent from another site. Open Leasebook and try again there."))
	}))
	if config.Origin != "" {
		if err := crossOrigin.AddTrustedOrigin(config.Origin); err != nil {
			return nil, err
		}
	}
	return &Handler{crossOrigin.Handler(router), []chi.Routes{router, s.pages}}, nil
}
