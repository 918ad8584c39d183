// Package privacy exports what the facility holds on a person, and erases who they are.
//
// Erasure changes neither an audit entry nor a line of a closed month. Both refer to a person by
// identifier, so it is enough to empty the account and delete what hangs on it. Text that people
// typed into the log is not searched for names, and stays. docs/privacy.md lists what goes.
package privacy

import (
	"context"
	"encoding/json"

	"github.com/jackc/pgx/v5/pgxpool"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Data is all that is held on a person, as lists of rows by subject.
type Data map[string][]json.RawMessage

// Officer is the use cases about personal data.
type Officer struct{ Pool *pgxpool.Pool }

// Export returns a person's data, from one moment, to themselves or to an admin.
func (o Officer) Export(ctx context.Context, by account.Person, who id.Person) (Data, error) {
	if who != by.ID && !by.IsAdmin() {
		return nil, by.MustBeAdmin()
	}
	data := Data{}
	if err := postgres.Read(ctx, o.Pool, func(b *postgres.Batch) { load(b, who, data) }); err != nil {
		return nil, err
	}
	if len(data["account"]) == 0 {
		return nil, account.ErrUnknown
	}
	return data, nil
}

// Erase lets an admin erase the identity of somebody who is deactivated, and so has no claims. It
// cannot be undone. Somebody who is erased already is no error.
func (o Officer) Erase(ctx context.Context, actor account.Caller, who id.Person) (isChanged bool, err error) {
	if err := actor.MustBeAdmin(); err != nil {
		return false, err
	}
	err = postgres.Write(ctx, o.Pool, func(ctx context.Context, tx *postgres.Tx) error {
		var p account.Person
		var uploadCount int
		account.Lock(tx.Batch, who, &p)
		postgres.Column[int]("select count(*) from upload").Queue(tx.Batch, postgres.Set(&uploadCount), "")
		switch err := tx.Flush(ctx); {
		case err != nil:
			return err
		case p.ID == "":
			return account.ErrUnknown
		case p.Active:
			return refusal.New(refusal.Rule, "Deactivate %s first, which frees their time.", p.Name)
		case p.Erased():
			return nil
		}
		isChanged = true
		forget(tx.Batch, p)
		account.Erase(tx.Batch, p)
		audit.Append(tx.Batch, audit.Entry{Type: audit.PersonErased, Person: id.Who{ID: who}, Actor: actor.Who()})
		return actor.RequireConfirmation(buildErasureImpact(p, uploadCount))
	})
	return isChanged, err
}

func buildErasureImpact(person account.Person, uploadCount int) precondition.Impact {
	descriptions := []string{
		"Their name, address, cards and reservation notes are deleted. This cannot be undone.",
		"Their use, charges and log entries stay under “Erased person”, with samples, answers and reasons as typed.",
	}
	if uploadCount > 0 {
		descriptions = append(descriptions,
			"The files and results of all imports of the last day are deleted, since they can name this person. "+
				"Imported records stay. A file that has not been imported yet must be uploaded again.")
	}
	return precondition.NewImpact("Erase the identity of "+person.Name+"?", "Erase their identity", descriptions...)
}
