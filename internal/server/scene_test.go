package server_test

import (
	"cmp"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/api"
	"example.com/leasebook/test/testenv"
)

// The callers of the walk. Zelda owns everything, and Olu is a researcher who runs her instrument.
const (
	signedOut, asZelda, asBen, asOlu   = "signed out", "Zelda", "Ben", "Olu"
	asStaff, asAdmin, asKiosk, asAgent = "staff", "admin", "kiosk", "agent"
	// asRecoverer is the agent of the instrument that is recovering, which Zelda's cannot be.
	asRecoverer = "recoverer"
)

// scene is a facility that has one of everything, and somebody of each kind to ask for it.
type scene struct {
	*testenv.Facility
	callers map[string]*testenv.Browser
	// private lists who may see each planted text.
	private map[string][]string
	// values has a fitting value for each name of a field, and for each kind of thing in a path.
	values object
	// mocks has the bodies of the outward routes. All that they name is this test's own, on loopback.
	mocks map[string]object
	api   openAPI
}

func newScene(t *testing.T, options ...testenv.Option) *scene {
	t.Helper()
	s := &scene{callers: map[string]*testenv.Browser{}, private: map[string][]string{}}
	s.Facility = testenv.New(t, options...)
	testenv.RequireNoError(t, json.Unmarshal([]byte(s.NewBrowser().Open(api.Prefix+"/openapi.json").Body), &s.api))
	people := map[string]*testenv.Person{asBen: s.CreateResearcher(asBen), asOlu: s.CreateResearcher(asOlu), asStaff: s.CreatePerson("Sam", account.Staff), asAdmin: s.Admin}
	people[asZelda] = s.plantUse(t, people[asBen])
	s.Admin.Patch("/people/"+people[asOlu].ID, object{"runs": []string{"tem"}}).ExpectStatus(ok)
	s.plantMoney(people[asZelda])
	for name, p := range people {
		s.callers[name] = p.SignIn().WithHeader("Authorization", "Bearer "+p.Key)
		s.plant([]string{name, asOlu, asStaff, asAdmin}, p.Email)
		s.plant(nil, p.Key)
	}
	s.plantStations()
	s.plantMocks(t)
	s.plantPhone(people[asZelda])
	return s
}

func (s *scene) plant(seenBy []string, texts ...string) {
	for _, text := range texts {
		s.private[text] = seenBy
	}
}

func (s *scene) plantUse(t *testing.T, waiting *testenv.Person) *testenv.Person {
	z, private, lease, reservation := bustle(s.Facility, waiting)
	s.plant([]string{asZelda, asOlu, asStaff, asAdmin}, private...)
	stored := func(query string) (text string) {
		testenv.RequireNoError(t, s.Pool.QueryRow(t.Context(), "select "+query).Scan(&text))
		return text
	}
	cyd, day := s.CreateResearcher("Cyd"), s.Hour(30).Format(time.DateOnly)
	made := func(by *testenv.Person, path string, body object) string {
		return by.Post(path, body).ExpectStatus(created).ID()
	}
	s.Admin.Patch("/people/"+z.ID, object{"lab": "Catalysis"}).ExpectStatus(ok)
	s.Admin.Post("/instruments/tem/outages", s.Span(40, 41).With(object{"reason": "Service"})).ExpectStatus(created)
	s.Exec("insert into question_sheet values ($1, 'start', 'tem', $2, '[]', now())", lease, z.ID)
	// The time is free, so the entry gets its turn at once. Only such a hold can be accepted.
	z.Post("/instruments/tem/waitlist", s.Span(50, 51)).ExpectStatus(created)
	s.values = object{
		"leases": lease, "reservations": reservation, "people": z.ID, "person": z.ID, "spare": cyd.ID, "email": cyd.Email,
		"holds":    stored("id from hold where entry_id is not null"),
		"waitlist": stored("id from waitlist_entry where instrument = 'sem'"),
		"queue":    stored("id from queue_entry where instrument = 'tem'"), "recoveries": stored("id from recovery where instrument = 'sem'"),
		"problems": stored("id from problem"), "labs": stored("id from lab"), "training": z.ID,
		"keys": made(z, "/keys", object{"name": canary}), "feeds": made(z, "/feeds", object{}),
		"cards":   made(s.Admin, "/people/"+z.ID+"/cards", object{"number": adasCard}),
		"outages": stored("id from outage"), "card": adasCard, "button": "queue",
		"rules": made(s.Admin, "/rules", object{"kind": "notice", "length": "1h"}),
		"token": s.Admin.Get("/leases/" + lease).ExpectStatus(ok).Get("token"),

		"slug": "tem", "instrument": "tem", "instruments": []string{"tem"}, "n": 1, "renewal": 1, "attempt": 1, "exit_code": 0, "moment": "start",
		"start": s.Hour(30), "end": s.Hour(31), "start_date": day, "start_time": "06:00", "end_date": day, "end_time": "07:00",
		"hourly": "20", "amount": "3", "quantity": "1", "format": "csv", "kind": "people", "muted": []string{}, "answers": object{},
		"override": "", "number": bensCard, "name": "Any", "reason": "Any", "question": "Any", "subject": "Any", "text": "Any", "do": "complete",
	}
	return z
}

func (s *scene) plantMoney(z *testenv.Person) {
	const name, fund, note, query, amount = "CANARY-PROJECT", "CANARY-FUND", "CANARY-SALE", "CANARY-QUERY", "861.14"
	s.plant([]string{asZelda, asStaff, asAdmin}, name, fund, note, query, amount)
	project := s.Admin.Post("/projects", object{"name": name, "fund_code": fund, "owner": z.ID, "budget": "100"}).ExpectStatus(created).ID()
	rate := s.Admin.Post("/instruments/tem/rates", object{"hourly": "20"}).ExpectStatus(created).ID()
	price := s.Admin.Post("/prices", object{"name": "Grids", "amount": "123.02"}).ExpectStatus(created).ID()
	z.Put("/leases/"+asText(s.values["leases"])+"/funding", object{"project": project}).ExpectStatus(noContent)
	sale := object{"person": z.ID, "price": price, "quantity": "7", "note": note}
	s.Admin.Post("/charges", sale).ExpectStatus(created)
	charge := s.Admin.Post("/charges", sale.With(object{"project": project})).ExpectStatus(created).ExpectFields(object{"amount": amount})
	z.Post("/charges/"+charge.ID()+"/query", object{"question": query}).ExpectStatus(noContent)
	// No sale names an instrument, so this stands for use that has been charged.
	s.Exec("update charge set instrument = 'tem' where id = $1", charge.ID())
	s.values = s.values.With(object{"projects": project, "rates": rate, "prices": price, "price": price, "charges": charge.ID(), "month": charge.Text("month")})
}

// plantStations has a kiosk and an agent show their keys both as a cookie and as a bearer.
func (s *scene) plantStations() {
	add := func(kind, slug string) testenv.JSON {
		return s.Admin.Post("/stations", object{"kind": kind, "name": kind + slug, "instruments": []string{slug}}).ExpectStatus(created)
	}
	cookies := s.NewBrowser().Open("/kiosk").Submit("/enrol", "code", add("kiosk", "tem").Text("secret")).ExpectStatus(ok).Cookies
	screen := cookies[slices.IndexFunc(cookies, func(c *http.Cookie) bool { return c.Name == "leasebook_screen" })]
	for name, key := range map[string]string{asKiosk: screen.Value, asAgent: add("agent", "tem").Text("secret"), asRecoverer: add("agent", "sem").Text("secret")} {
		s.callers[name] = s.NewBrowser().WithHeader("Authorization", "Bearer "+key).WithHeader("Cookie", screen.Name+"="+key)
		s.plant(nil, key)
	}
	token := asText(s.values["token"])
	s.plant(append(slices.Clone(s.private[token]), asAgent), token)
	s.callers[signedOut], s.values["stations"] = s.NewBrowser(), add("wall", "tem").ID()
}

func (s *scene) plantMocks(t *testing.T) {
	const password = "CANARY-PASSWORD"
	mock := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	t.Cleanup(mock.Close)
	mail := testenv.NewMailServer(t, "starttls").Settings
	relay := object{"model": "webrelay", "address": mock.Listener.Addr().String(), "password": password}
	webhook := object{"name": "Chat", "url": mock.URL + "/" + password, "types": []string{"lab.renamed"}, "allow_private_address": true}
	s.mocks = map[string]object{"/mail/server": mail, "/instruments/{slug}/interlock": relay, "/webhooks": webhook}

	s.Admin.Put("/mail/server", mail).ExpectStatus(noContent)
	s.Admin.Put("/instruments/tem/interlock", relay).ExpectStatus(ok)
	added := s.Admin.Post("/webhooks", webhook).ExpectStatus(created)
	s.Exec("update sign_in_settings set client_secret = $1, bind_password = $1", password)
	s.values["webhooks"] = added.ID()
	s.plant(nil, password, added.Text("secret"), testenv.MailPassword, testenv.Password, "$argon2")
}

func (s *scene) plantPhone(z *testenv.Person) {
	phone := s.RegisterPhone(z)
	s.values["devices"], s.mocks["/push/devices"] = phone.ID, s.Subscribe("").Fields()
	s.plant(nil, phone.Endpoint.Reveal(), phone.Auth.Reveal())
}

// placeholder finds a parameter in a path or query. An {id} goes by the word before it.
var placeholder = regexp.MustCompile(`(?:(\w+)/)?\{(\w+)\}`)

// request returns what asks a route for Zelda's things, well enough to reach its check of the caller.
func (s *scene) request(r route) request {
	q := request{route: r, path: r.pattern, fields: object{}}
	if strings.HasPrefix(r.remark, "?") {
		q.path += r.remark
	}
	q.path = placeholder.ReplaceAllStringFunc(q.path, func(match string) string {
		parts := placeholder.FindStringSubmatch(match)
		name := parts[2]
		if name == "id" {
			name = parts[1]
		}
		if name == "people" && r.method != http.MethodGet {
			name = "spare"
		}
		return strings.TrimSuffix(match, "{"+parts[2]+"}") + asText(s.value(name))
	})
	switch body, _ := s.api.describe(r); {
	case r.outward() && r.isAPI():
		q.fields = q.fields.With(s.mocks[strings.TrimPrefix(r.pattern, api.Prefix)])
	case r.outward():
	case !r.isAPI():
		q.fields = s.values.With()
	default:
		for name, field := range body.Properties {
			if optional := []string{"start", "end", "instruments"}; slices.Contains(body.Required, name) || slices.Contains(optional, name) {
				q.fields[name] = append(field.Enum, s.value(name))[0]
			}
		}
	}
	return q
}

func (s *scene) value(name string) any { return cmp.Or(s.values[name], any("unknown")) }
