package api

import (
	"context"
	"net/http"
	"time"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/privacy"
)

// Person is an account.
type Person struct {
	ID           id.Person       `json:"id"`
	Name         string          `json:"name"`
	Email        string          `json:"email"`
	Role         account.Role    `json:"role"`
	Lab          string          `json:"lab"`
	Runs         []id.Instrument `json:"runs" doc:"The instruments on which they act as staff, whatever their role."`
	Active       bool            `json:"active"`
	SingleSignOn bool            `json:"single_sign_on" doc:"Whether they sign in through a provider."`
	Link         string          `json:"link,omitempty" doc:"The one-time link that sets their password, when one has just been made."`
}

func newPerson(p account.Person) Person {
	return Person{ID: p.ID, Name: p.Name, Email: p.Email, Role: p.Role, Lab: p.Lab, Runs: p.Runs, Active: p.Active, SingleSignOn: p.SingleSignOn}
}

// OnPerson is the path of an operation on a person.
type OnPerson struct {
	ID id.Person `path:"id"`
}

// Key is an API key.
type Key struct {
	ID        id.Key         `json:"id"`
	Name      string         `json:"name"`
	CreatedAt time.Time      `json:"created_at"`
	Key       account.Secret `json:"key,omitempty" doc:"Shown only when it is made."`
}

func newKey(k account.Key) Key {
	return Key{ID: k.ID, Name: k.Name, CreatedAt: k.CreatedAt.UTC(), Key: k.Secret}
}

// Name is a body that names something.
type Name struct {
	Name string `json:"name"`
}

func (r routes) people() {
	answer(r, op{"me", http.MethodGet, "/me", "Get the key’s owner"},
		func(_ context.Context, by account.Caller, _ *struct{}) (Person, error) {
			return newPerson(by.Person), nil
		})

	answer(r, op{"list-people", http.MethodGet, "/people", "List people (staff)"},
		func(ctx context.Context, by account.Caller, in *struct {
			Paging
			Text string `query:"q" doc:"Words that must each be part of the name, address or lab."`
		}) (List[Person], error) {
			people, err := r.Directory.People(ctx, by.Person, account.Search{Text: in.Text, After: id.Person(in.After), Limit: in.Limit + 1})
			return page(people, in.Paging, func(p account.Person) string { return string(p.ID) }, newPerson), err
		})

	answer(r.withVersion(), op{"get-person", http.MethodGet, "/people/{id}", "Get a person (staff)"},
		func(ctx context.Context, by account.Caller, in *OnPerson) (Person, error) {
			p, err := r.Directory.Person(ctx, by.Person, in.ID)
			if err != nil {
				return Person{}, err
			}
			setETag(ctx, p.ComputeVersion())
			return newPerson(p), nil
		})

	type Invitation struct {
		Name  string       `json:"name"`
		Email string       `json:"email"`
		Role  account.Role `json:"role,omitempty" enum:"researcher,staff,admin" default:"researcher"`
		Lab   string       `json:"lab,omitempty"`
	}
	create(r, op{"invite", http.MethodPost, "/people", "Add a person, and make their link (admin)"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Invitation }) (Person, bool, error) {
			invited, err := r.Directory.Invite(ctx, by.Person, account.Profile{Name: in.Body.Name, Email: in.Body.Email, Role: in.Body.Role, Lab: in.Body.Lab})
			return r.invited(ctx, invited), invited.Added, err
		})

	type PersonEdit struct {
		Name  *string          `json:"name,omitempty"`
		Email *string          `json:"email,omitempty"`
		Role  *account.Role    `json:"role,omitempty" enum:"researcher,staff,admin"`
		Lab   *string          `json:"lab,omitempty"`
		Runs  *[]id.Instrument `json:"runs,omitempty"`
	}
	answer(r.withVersion(), op{"edit-person", http.MethodPatch, "/people/{id}", "Change a person (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnPerson
			Body PersonEdit
		}) (Person, error) {
			apply := func(p *account.Profile) {
				patch(&p.Name, in.Body.Name)
				patch(&p.Email, in.Body.Email)
				patch(&p.Role, in.Body.Role)
				patch(&p.Lab, in.Body.Lab)
				patch(&p.Runs, in.Body.Runs)
			}
			edited, err := r.Directory.Edit(ctx, by, in.ID, account.ProfileEdit{Apply: apply}, r.Desk.ReviewRoleChange)
			if err != nil {
				return Person{}, err
			}
			setETag(ctx, edited.Person.ComputeVersion())
			return r.invited(ctx, edited), nil
		})

	act(r, op{"deactivate", http.MethodPost, "/people/{id}/deactivate", "End a person’s sign-ins, keys and claims (admin)"},
		func(ctx context.Context, by account.Caller, in *OnPerson) error {
			return r.Desk.Deactivate(ctx, by, in.ID)
		})

	act(r, op{"reactivate", http.MethodPost, "/people/{id}/reactivate", "Let a person sign in again (admin)"},
		func(ctx context.Context, by account.Caller, in *OnPerson) error {
			_, err := r.Directory.Reactivate(ctx, by.Person, in.ID)
			return err
		})

	answer(r, op{"export-person", http.MethodGet, "/people/{id}/data", "Export all that is held on yourself or, for an admin, on anyone"},
		func(ctx context.Context, by account.Caller, in *OnPerson) (privacy.Data, error) {
			return r.Privacy.Export(ctx, by.Person, in.ID)
		})

	act(r, op{"erase-person", http.MethodPost, "/people/{id}/erase", "Erase a deactivated person’s identity, for good (admin)"},
		func(ctx context.Context, by account.Caller, in *OnPerson) error {
			_, err := r.Privacy.Erase(ctx, by, in.ID)
			return err
		})

	type Link struct {
		Link string `json:"link"`
	}
	create(r, op{"reset-link", http.MethodPost, "/people/{id}/link", "Make a link that sets a new password (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			OnPerson
			BesideProvider bool `query:"beside_provider" doc:"Needed for somebody with single sign-on, whom a password lets in whatever their provider would say."`
		}) (Link, bool, error) {
			link, err := r.Directory.PasswordLink(ctx, by.Person, in.ID, in.BesideProvider)
			return Link{Link: r.URL(callOf(ctx).request, string(link))}, true, err
		})

	r.keys()
	r.labs()
}

func (r routes) keys() {
	answer(r, op{"list-keys", http.MethodGet, "/keys", "List your API keys"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Key], error) {
			keys, err := r.Directory.Keys(ctx, by.Person)
			return pageOfAll(keys, err, *in, func(k account.Key) string { return string(k.ID) }, newKey)
		})

	create(r, op{"create-key", http.MethodPost, "/keys", "Make another API key of your own"},
		func(ctx context.Context, by account.Caller, in *struct{ Body Name }) (Key, bool, error) {
			key, err := r.Directory.CreateKey(ctx, by.Person, by.ID, in.Body.Name)
			return newKey(key), true, err
		})

	act(r, op{"revoke-key", http.MethodDelete, "/keys/{id}", "Revoke one of your API keys"},
		func(ctx context.Context, by account.Caller, in *byID[id.Key]) error {
			_, err := r.Directory.RevokeKey(ctx, by, in.ID)
			return err
		})
}

func (r routes) labs() {
	type Lab struct {
		ID      id.Lab `json:"id"`
		Name    string `json:"name"`
		Members int    `json:"members"`
	}
	answer(r, op{"list-labs", http.MethodGet, "/labs", "List the labs (staff)"},
		func(ctx context.Context, by account.Caller, in *Paging) (List[Lab], error) {
			labs, err := r.Directory.Labs(ctx, by.Person)
			return pageOfAll(labs, err, *in, func(l account.Lab) string { return string(l.ID) }, func(l account.Lab) Lab { return Lab(l) })
		})

	answer(r.withVersion(), op{"get-lab", http.MethodGet, "/labs/{id}", "Get a lab (staff)"},
		func(ctx context.Context, by account.Caller, in *byID[id.Lab]) (Lab, error) {
			lab, err := r.Directory.GetLab(ctx, by.Person, in.ID)
			if err != nil {
				return Lab{}, err
			}
			setETag(ctx, lab.ComputeVersion())
			return Lab(lab), nil
		})

	act(r.withVersion(), op{"rename-lab", http.MethodPatch, "/labs/{id}", "Rename a lab (admin)"},
		func(ctx context.Context, by account.Caller, in *struct {
			ID   id.Lab `path:"id"`
			Body Name
		}) error {
			version, err := r.Directory.RenameLab(ctx, by, in.ID, in.Body.Name)
			if err == nil {
				setETag(ctx, version)
			}
			return err
		})
}
