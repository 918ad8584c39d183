package board

import (
	"context"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/refusal"
)

// personMatch is a person whose name or address contains the text of a search.
type personMatch struct {
	id.Who
	isExactAddress, isExactName bool
}

var personMatches = postgres.Query[personMatch]{
	Select: "select id, name, lower(email) = lower($1), fold_text(name) = fold_text($1) from person p",
	Fields: func(m *personMatch) []any { return []any{&m.ID, &m.Name, &m.isExactAddress, &m.isExactName} },
}

// FindLogPerson returns the one person whom text identifies, for filtering an instrument's log. A whole
// address or name wins over a part of one. Those who run only some instruments find only people who
// appear in that instrument's log, and cannot search by a part of an address.
func (r *Reader) FindLogPerson(
	ctx context.Context, viewer account.Person, slug id.Instrument, text string,
) (id.Person, error) {
	if err := viewer.MustRun(slug); err != nil {
		return "", err
	}
	matches, err := personMatches.All(ctx, r.pool, `
		where strpos(search_text, (select fold_text($1))) > 0 and ($2 or
			(lower(email) = lower($1) or strpos(fold_text(name), fold_text($1)) > 0)
			and exists (select from audit where person_id = p.id and instrument = $3))
		order by 3 desc, 4 desc, id limit 2`, text, viewer.IsStaff(), slug)
	switch {
	case err != nil:
		return "", err
	case len(matches) == 0 && viewer.IsStaff():
		return "", refusal.Field(refusal.Invalid, "person", "Nobody has “%s” in their name or address.", text)
	case len(matches) == 0:
		return "", refusal.Field(refusal.Invalid, "person", "Nobody in this instrument’s log matches “%s”.", text)
	case len(matches) == 1 || matches[0].isExactAddress || matches[0].isExactName && !matches[1].isExactName:
		return matches[0].ID, nil
	}
	return "", refusal.Field(refusal.Invalid, "person",
		"That could be %s, %s or others. Give more of the name, or the address.", matches[0].Name, matches[1].Name)
}
