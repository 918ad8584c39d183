package account

import (
	"context"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
	"example.com/leasebook/internal/precondition"
	"example.com/leasebook/internal/refusal"
)

// Lab is a group of people who can share a quota.
type Lab struct {
	ID      id.Lab
	Name    string
	Members int
}

// ComputeVersion returns the version of the lab's name, which is its only editable field.
func (l Lab) ComputeVersion() precondition.Version { return precondition.VersionOf(l.Name) }

var errUnknownLab = refusal.New(refusal.NotFound, "There is no such lab.")

var labQuery = postgres.Query[Lab]{
	Select: "select id, name, (select count(*) from person where lab_id = lab.id) from lab",
	Fields: func(l *Lab) []any { return []any{&l.ID, &l.Name, &l.Members} },
}

func addLab(b *postgres.Batch, name string) {
	if name != "" {
		b.Queue("insert into lab values ($1, $2) on conflict do nothing", id.New[id.Lab](), name)
	}
}

// Labs lists the labs that have members, by name, for staff.
func (d *Directory) Labs(ctx context.Context, by Person) ([]Lab, error) {
	if err := by.MustBeStaff(); err != nil {
		return nil, err
	}
	return labQuery.All(ctx, d.pool, "where id in (select lab_id from person) order by fold_text(name)")
}

// GetLab returns a lab, for staff.
func (d *Directory) GetLab(ctx context.Context, actor Person, labID id.Lab) (Lab, error) {
	if err := actor.MustBeStaff(); err != nil {
		return Lab{}, err
	}
	return labQuery.One(ctx, d.pool, errUnknownLab, "where id = $1", labID)
}

// RenameLab gives a lab another name, and returns its new version.
func (d *Directory) RenameLab(
	ctx context.Context, actor Caller, labID id.Lab, name string,
) (precondition.Version, error) {
	if err := actor.MustBeAdmin(); err != nil {
		return "", err
	}
	var no refusal.Violations
	name = no.Required("name", no.Line("name", name), "the lab a name")
	if err := no.Err(refusal.Invalid); err != nil {
		return "", err
	}
	err := postgres.Write(ctx, d.pool, func(ctx context.Context, tx *postgres.Tx) error {
		var old Lab
		labQuery.Queue(tx.Batch, postgres.Set(&old), "where id = $1 for no key update", labID)
		if err := tx.Flush(ctx); err != nil {
			return err
		}
		if old.ID == "" {
			return errUnknownLab
		}
		if err := actor.RequireVersion(old.ComputeVersion()); err != nil || old.Name == name {
			return err
		}
		tx.Queue("update lab set name = $2 where id = $1", labID, name)
		details := audit.Details{Changes: audit.Changes{{Field: "name", From: old.Name, To: name}}}
		audit.Append(tx.Batch, audit.Entry{Type: audit.LabRenamed, Actor: actor.Who(), Details: details})
		return nil
	})
	if postgres.Violates(err, "lab_name") {
		return "", refusal.Field(refusal.Invalid, "name", "Another lab is named “%s”.", name)
	}
	return Lab{Name: name}.ComputeVersion(), err
}
