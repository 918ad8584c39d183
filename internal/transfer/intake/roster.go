package intake

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/instrument"
	"example.com/leasebook/internal/refusal"
)

// Roster finds a facility's people and instruments by what files call them.
type Roster struct {
	people      map[string]*account.Person
	instruments map[id.Instrument]*instrument.Instrument
	named       map[string][]id.Instrument
}

// NewRoster returns an empty roster.
func NewRoster() *Roster {
	return &Roster{map[string]*account.Person{}, map[id.Instrument]*instrument.Instrument{}, map[string][]id.Instrument{}}
}

// Fold returns what two spellings of one name have in common.
func Fold(name string) string {
	return strings.ToLower(norm.NFC.String(strings.Join(strings.Fields(name), " ")))
}

// PutPerson adds a person, or replaces the one with their address.
func (r *Roster) PutPerson(p account.Person) { r.people[strings.ToLower(p.Email)] = &p }

// Person returns whoever has an address, in any letter case, or nil.
func (r *Roster) Person(email string) *account.Person { return r.people[strings.ToLower(email)] }

// Only returns the person who matches, or nil unless exactly one does.
func (r *Roster) Only(match func(*account.Person) bool) (only *account.Person) {
	for _, p := range r.people {
		if match(p) {
			if only != nil {
				return nil
			}
			only = p
		}
	}
	return only
}

// PutInstrument adds an instrument, or replaces the one with its slug.
func (r *Roster) PutInstrument(in instrument.Instrument) {
	r.instruments[in.Slug] = &in
	if name := Fold(in.Name); !slices.Contains(r.named[name], in.Slug) {
		r.named[name] = append(r.named[name], in.Slug)
	}
}

// WithSlug returns the instrument that has a slug, or nil.
func (r *Roster) WithSlug(slug id.Instrument) *instrument.Instrument { return r.instruments[slug] }

// Named returns the instrument that has a name, or nil. It refuses a name that several have.
func (r *Roster) Named(name string) (*instrument.Instrument, error) {
	switch slugs := r.named[Fold(name)]; len(slugs) {
	case 0:
		return nil, nil
	case 1:
		return r.instruments[slugs[0]], nil
	default:
		return nil, refusal.New(refusal.Invalid, "“%s” could be %s or %s. Give the slug.", name, slugs[0], slugs[1])
	}
}

// Instrument finds an instrument by its slug or its name.
func (r *Roster) Instrument(called string) (*instrument.Instrument, error) {
	if in := r.WithSlug(id.Instrument(called)); in != nil {
		return in, nil
	}
	if in, err := r.Named(called); in != nil || err != nil {
		return in, err
	}
	if in := r.WithSlug(id.Instrument(Fold(called))); in != nil {
		return in, nil
	}
	return nil, refusal.New(refusal.NotFound, "There is no instrument “%s”. Import or add it first.", called)
}

// Candidates returns every instrument that a slug or name could mean.
func (r *Roster) Candidates(called string) []id.Instrument {
	slugs := slices.Clone(r.named[Fold(called)])
	if in := r.WithSlug(id.Instrument(Fold(called))); in != nil {
		slugs = append(slugs, in.Slug)
	}
	return slugs
}

// FreeSlug makes a slug for a name that no instrument has yet.
func (r *Roster) FreeSlug(name string) id.Instrument {
	stem := cmp.Or(instrument.SlugFor(name), "instrument")
	slug := stem
	for n := 2; r.WithSlug(slug) != nil; n++ {
		slug = id.Instrument(fmt.Sprintf("%.56s-%d", stem, n))
	}
	return slug
}
