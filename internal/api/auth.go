package api

import (
	"bytes"
	"context"
	"crypto/sha256"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/httprate"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/board"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/station"
)

// call is an authenticated request.
type call struct {
	account.Caller
	// arrival is set only for a GET. A change reads the facility under its locks.
	arrival board.Arrival
	// agent is set instead of the caller on the routes for agents, which take no other key.
	agent   station.Station
	secret  account.Secret
	request *http.Request
	// responseHeader is where setETag writes.
	responseHeader http.Header
}

type callKey struct{}

func callOf(ctx context.Context) *call { return ctx.Value(callKey{}).(*call) }

func arrival(ctx context.Context) board.Arrival { return callOf(ctx).arrival }

// authenticate lets through requests with a valid key, within its rate, and those for the OpenAPI file.
func (a *API) authenticate() func(http.Handler) http.Handler {
	limiter := httprate.NewRateLimiter(a.Rate, time.Second)
	invalidKeys := newInvalidKeyLimiter()
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if strings.HasPrefix(r.URL.Path, Prefix+"/openapi") {
				next.ServeHTTP(w, r)
				return
			}
			w.Header().Set("Cache-Control", "no-store")
			scheme, secret, _ := strings.Cut(r.Header.Get("Authorization"), " ")
			if !strings.EqualFold(scheme, "Bearer") {
				secret = ""
			}
			secret = strings.TrimSpace(secret)
			var c call
			err := invalidKeys.runLookup(r, account.Secret(secret), func() (err error) {
				c, err = a.identify(r, account.Secret(secret))
				return err
			})
			if err == nil && a.Rate > 0 && limiter.OnLimit(w, r, secret) {
				err = refusal.New(refusal.RateLimited, "This key can make %d requests a second.", a.Rate)
			}
			if err == nil {
				err = c.readIdempotencyKey()
			}
			if err != nil {
				a.refuse(w, r, err)
				return
			}
			c.Set = readPreconditions(r.Header)
			c.responseHeader = w.Header()
			next.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), callKey{}, &c)))
		})
	}
}

func (a *API) identify(r *http.Request, key account.Secret) (c call, err error) {
	if c.request, c.secret = r, key; strings.HasPrefix(r.URL.Path, Prefix+"/agent/") {
		c.agent, err = a.Registry.WithKey(r.Context(), key, station.Agent)
		return c, err
	}
	if proof := (account.Proof{Key: key}); r.Method == http.MethodGet {
		c.arrival, err = a.Board.Arrive(r.Context(), proof)
		c.Person = c.arrival.Viewer
	} else {
		c.Person, err = a.Directory.Identify(r.Context(), proof)
	}
	if err == nil && c.ID == "" {
		err = account.ErrBadKey
	}
	return c, err
}

// readIdempotencyKey takes the request's key, if it has one, with a digest of all that it asks.
func (c *call) readIdempotencyKey() error {
	r := c.request
	var no refusal.Violations
	if c.Key = no.Line("Idempotency-Key", r.Header.Get("Idempotency-Key")); c.Key == "" || len(no) > 0 {
		return no.Err(refusal.Invalid)
	}
	body, err := io.ReadAll(io.LimitReader(r.Body, maxBody+1))
	if err != nil {
		return refusal.New(refusal.Invalid, "The request’s body broke off.")
	}
	// Only an import is longer, and needs no receipt to be harmless twice.
	r.Body = io.NopCloser(io.MultiReader(bytes.NewReader(body), r.Body))
	digest := sha256.Sum256(append([]byte(r.Method+" "+r.URL.RequestURI()+"\n"), body...))
	c.Digest = digest[:]
	return nil
}
