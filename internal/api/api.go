// Package api is the JSON API, and the OpenAPI file that describes it. A handler parses, calls one
// use case and renders: rules and permissions live in the use cases, which the pages share.
package api

import (
	"context"
	"net/http"
	"slices"
	"strconv"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/go-chi/chi/v5"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/refusal"
	"example.com/leasebook/internal/usecase"
)

// Prefix is where the API is mounted.
const Prefix = "/api/v1"

// maxBody is the largest request body, in bytes.
const maxBody = 256 << 10

// API is what the handlers work with.
type API struct {
	*usecase.Set
	// Rate is how many requests a second one key can make, or zero for no limit.
	Rate int
}

// routes registers operations under one heading of the OpenAPI file.
type routes struct {
	*API
	huma huma.API
	tag  string
	// ownReceipts says that the use cases behind these routes keep a request's receipt in their own
	// transaction. All other changes get theirs from account.Once, which is right for any, but slower.
	ownReceipts bool
	// versioned is set by withVersion.
	versioned bool
}

func (r routes) withOwnReceipts() routes {
	r.ownReceipts = true
	return r
}

// Handler returns the API, to be mounted at Prefix.
func (a *API) Handler() http.Handler {
	router := chi.NewRouter()
	router.Use(a.authenticate())
	unknown := func(w http.ResponseWriter, r *http.Request) {
		a.refuse(w, r, refusal.New(refusal.NotFound, "There is no such route. They are listed in %s/openapi.json.", Prefix))
	}
	router.NotFound(unknown)
	router.MethodNotAllowed(unknown)

	config := huma.DefaultConfig("Leasebook", "1")
	config.DocsPath, config.SchemasPath, config.CreateHooks = "", "", nil
	config.Servers = []*huma.Server{{URL: Prefix}}
	config.Security = []map[string][]string{{"key": {}}}
	config.Components.SecuritySchemes = map[string]*huma.SecurityScheme{"key": {Type: "http", Scheme: "bearer"}}
	api := humachi.New(router, config)
	under := func(tag string) routes { return routes{API: a, huma: api, tag: tag} }

	under("Instruments").instruments()
	under("Leases").withOwnReceipts().leases()
	under("Recovery").withOwnReceipts().recoveries()
	under("Queue").withOwnReceipts().queue()
	under("Reservations").withOwnReceipts().reservations()
	under("Holds and waitlists").withOwnReceipts().holds()
	under("Calendar").calendar()
	under("Rules").rules()
	under("Outages and problems").withOwnReceipts().outages()
	under("Training").withOwnReceipts().training()
	under("Questions").withOwnReceipts().questions()
	under("Stations and cards").stations()
	under("Interlocks").interlocks()
	under("Agent").agent()
	under("Reports").reports()
	under("Mail").mail()
	under("Push").push()
	under("Calendar feeds").feeds()
	under("Webhooks").webhooks()
	under("Rates and prices").rates()
	under("Projects").projects()
	under("Charges").charges()
	under("Charges").months()
	under("People").people()
	under("Single sign-on").signIn()
	under("Facility").facility()
	under("Setting up").setup()
	under("Import and export").transfer()
	return router
}

// op names an operation.
type op struct{ id, method, path, summary string }

// reply is an answer with a body. Its status is set where that varies.
type reply[T any] struct {
	Status int
	Body   T
}

func register[I, O any](r routes, o op, status int, handle func(context.Context, account.Caller, *I) (*O, error)) {
	operation := huma.Operation{
		OperationID: o.id, Method: o.method, Path: o.path, Summary: o.summary, Tags: []string{r.tag},
		DefaultStatus: status, MaxBodyBytes: maxBody,
	}
	if o.method != http.MethodGet {
		operation.Description = "An optional `Idempotency-Key` header makes even a late retry harmless."
	}
	if r.versioned {
		describeVersion(&operation)
	}
	if status == http.StatusCreated {
		operation.Responses = map[string]*huma.Response{strconv.Itoa(http.StatusOK): {Description: "The caller had it already. The body is that of 201."}}
	}
	huma.Register(r.huma, operation, func(ctx context.Context, in *I) (*O, error) {
		c := callOf(ctx)
		if err := r.rejectUnsupportedVersion(c); err != nil {
			return nil, r.problem(c.request, err)
		}
		if err := rejectRepeatedParameter(c.request); err != nil {
			return nil, r.problem(c.request, err)
		}
		work := func(by account.Caller) (out *O, err error) { return handle(ctx, by, in) }
		if !r.ownReceipts && o.method != http.MethodGet && c.ID != "" {
			work = func(by account.Caller) (*O, error) {
				return account.Once(ctx, r.Directory, by, c.secret, func(ctx context.Context, by account.Caller) (*O, error) {
					return handle(ctx, by, in)
				})
			}
		}
		out, err := work(c.Caller)
		if err != nil {
			return nil, r.problem(c.request, err)
		}
		return out, nil
	})
}

// rejectRepeatedParameter refuses a query parameter with several values, of which only the first is parsed.
func rejectRepeatedParameter(request *http.Request) error {
	if request.URL.RawQuery == "" {
		return nil
	}
	for name, values := range request.URL.Query() {
		if len(slices.Compact(values)) > 1 {
			return refusal.Field(refusal.Invalid, name,
				"The query parameter %s must be given once. Separate the values of a list with commas.", name)
		}
	}
	return nil
}

// answer registers an operation that answers 200 with a body.
func answer[I, T any](r routes, o op, handle func(context.Context, account.Caller, *I) (T, error)) {
	register(r, o, http.StatusOK, func(ctx context.Context, by account.Caller, in *I) (*reply[T], error) {
		body, err := handle(ctx, by, in)
		return &reply[T]{Status: http.StatusOK, Body: body}, err
	})
}

// create registers an operation that answers 201, or 200 if the caller had the thing already.
func create[I, T any](r routes, o op, handle func(context.Context, account.Caller, *I) (body T, created bool, err error)) {
	register(r, o, http.StatusCreated, func(ctx context.Context, by account.Caller, in *I) (*reply[T], error) {
		body, created, err := handle(ctx, by, in)
		if created {
			return &reply[T]{Status: http.StatusCreated, Body: body}, err
		}
		return &reply[T]{Status: http.StatusOK, Body: body}, err
	})
}

// act registers an operation that answers 204.
func act[I any](r routes, o op, handle func(context.Context, account.Caller, *I) error) {
	register(r, o, http.StatusNoContent, func(ctx context.Context, by account.Caller, in *I) (*struct{}, error) {
		return nil, handle(ctx, by, in)
	})
}
