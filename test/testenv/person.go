package testenv

import (
	"bytes"
	"encoding/json"
	"maps"
	"net/http"
	"strings"
	"sync/atomic"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/api"
	"example.com/leasebook/internal/id"
)

// Person is somebody with an API key. Their requests take paths under the API's prefix.
type Person struct {
	ID, Name, Email, Key string

	facility    *Facility
	replica     *Replica
	header      http.Header
	hasPassword *atomic.Bool
}

// CreatePerson adds somebody, whose address is their name at example.org.
func (f *Facility) CreatePerson(name string, role account.Role) *Person {
	f.t.Helper()
	directory, email := account.NewDirectory(f.Pool), strings.ToLower(name)+"@example.org"
	invited, err := directory.Invite(f.t.Context(), account.Operator, account.Profile{Name: name, Email: email, Role: role})
	RequireNoError(f.t, err)
	key, err := directory.CreateKey(f.t.Context(), account.Operator, invited.Person.ID, "tests")
	RequireNoError(f.t, err)
	return &Person{
		ID: string(invited.Person.ID), Name: name, Email: email, Key: string(key.Secret), facility: f, replica: f.Replica,
		header: http.Header{"Authorization": {"Bearer " + string(key.Secret)}, "Content-Type": {"application/json"}}, hasPassword: new(atomic.Bool),
	}
}

// CreateResearcher adds a researcher.
func (f *Facility) CreateResearcher(name string) *Person {
	f.t.Helper()
	return f.CreatePerson(name, account.Researcher)
}

// On returns the person as a client of another replica.
func (p Person) On(replica *Replica) *Person {
	p.replica = replica
	return &p
}

// WithHeader returns the person with a header on each of their requests.
func (p Person) WithHeader(name, value string) *Person {
	p.header = p.header.Clone()
	p.header.Set(name, value)
	return &p
}

// Object is a JSON object in a request, or the fields that are wanted of an answer.
type Object map[string]any

// With returns a copy that also has the fields of the others.
func (o Object) With(others ...Object) Object {
	o = maps.Clone(o)
	for _, other := range others {
		maps.Copy(o, other)
	}
	return o
}

// Do sends a request, and is safe in any goroutine. A body that is a string is sent as it is.
func (p *Person) Do(method, path string, body any) *Response {
	t := p.facility.t
	t.Helper()
	var text []byte
	switch body := body.(type) {
	case nil:
	case string:
		text = []byte(body)
	default:
		var err error
		if text, err = json.Marshal(body); err != nil {
			t.Error(err)
		}
	}
	return send(t, &http.Client{Transport: p.replica.transport}, method, p.replica.URL+api.Prefix+path, p.header, bytes.NewReader(text))
}

func (p *Person) Get(path string) *Response             { return p.Do(http.MethodGet, path, nil) }
func (p *Person) Delete(path string) *Response          { return p.Do(http.MethodDelete, path, nil) }
func (p *Person) Post(path string, body any) *Response  { return p.Do(http.MethodPost, path, body) }
func (p *Person) Put(path string, body any) *Response   { return p.Do(http.MethodPut, path, body) }
func (p *Person) Patch(path string, body any) *Response { return p.Do(http.MethodPatch, path, body) }

// Reserve asks for instruments between two of the facility's Hours.
func (p *Person) Reserve(from, to int, slugs ...string) *Response {
	return p.Post("/reservations", p.facility.Span(from, to).With(Object{"instruments": slugs}))
}

// StartLease starts a lease, confirming any steps, and returns it.
func (p *Person) StartLease(slug, sample string) JSON {
	p.facility.t.Helper()
	return p.Post("/instruments/"+slug+"/leases", Object{"sample": sample, "confirmed": true}).ExpectStatus(http.StatusCreated)
}

// Release finishes a lease.
func (p *Person) Release(lease JSON) *Response {
	return p.Post("/leases/"+lease.ID()+"/release", Object{"token": lease.Get("token")})
}

// Renew asks for a lease's renewal of the given number.
func (p *Person) Renew(lease JSON, number int) *Response {
	return p.Post("/leases/"+lease.ID()+"/renew", Object{"token": lease.Get("token"), "renewal": number})
}

// ForceRelease ends somebody's lease at once.
func (p *Person) ForceRelease(lease JSON) *Response {
	return p.Post("/leases/"+lease.ID()+"/force-release", Object{"reason": "Vacuum alarm"})
}

// Password is that of everyone who has a Browser.
const Password = "correct horse battery"

// SignIn signs the person in afresh. The first time, that is by setting their password.
func (p *Person) SignIn() *Browser {
	f := p.facility
	f.t.Helper()
	b := f.NewBrowser().On(p.replica)
	if p.hasPassword.Swap(true) {
		b.SignIn(p.Email, Password).ExpectStatus(http.StatusOK)
		return b
	}
	link, err := account.NewDirectory(f.Pool).PasswordLink(f.t.Context(), account.Operator, id.Person(p.ID), false)
	RequireNoError(f.t, err)
	b.Open(string(link)).Submit(string(link), "password", Password).ExpectStatus(http.StatusOK)
	return b
}
