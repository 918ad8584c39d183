package billing

import (
	"context"

	"github.com/jackc/pgx/v5"

	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// UseScope selects the running leases and open reservations of a Repricing.
type UseScope struct {
	query    string
	argument any
}

var (
	instrumentUsesQuery = recordSelection{
		leases:       "select id from lease where state = 'active' and instrument = any($1)",
		reservations: "select id from reservation where ended_at is null and instrument = any($1)",
	}.buildQuery()

	personUsesQuery = recordSelection{
		leases:       "select id from lease where state = 'active' and person_id = $1",
		reservations: "select id from reservation where ended_at is null and person_id = $1 and ends_at > now()",
	}.buildQuery()
)

// SelectInstrumentUses returns the scope of all use of the instruments in slugs.
func SelectInstrumentUses(slugs ...id.Instrument) UseScope {
	return UseScope{query: instrumentUsesQuery, argument: slugs}
}

// SelectPersonUses returns the scope of all of a person's use.
func SelectPersonUses(personID id.Person) UseScope {
	return UseScope{query: personUsesQuery, argument: personID}
}

// SelectProjectUses returns the scope of the use that a project pays for.
func SelectProjectUses(projectID id.Project) UseScope {
	return UseScope{query: projectRecordsQuery, argument: []id.Project{projectID}}
}

// LoadRepricing reads the uses in scope and the settings that price them. Call it before the change of
// settings is queued on tx. listPeaks has the peak hours before that change.
func LoadRepricing(ctx context.Context, tx *postgres.Tx, scope UseScope, listPeaks PeakLookup) (*Repricing, error) {
	r := &Repricing{settings: PriceSettings{ListPeaks: listPeaks}}
	LoadRates(tx.Batch, nil, &r.settings.Rates)
	tx.Queue(scope.query, scope.argument).QueryRow(r.records.scanRow)
	if err := tx.Flush(ctx); err != nil {
		return nil, err
	}

	var personIDs []id.Person
	for _, lease := range r.records.Leases {
		personIDs = append(personIDs, lease.Person)
	}
	for _, booking := range r.records.Bookings {
		personIDs = append(personIDs, booking.Person)
	}
	const query = `select
		(select coalesce(jsonb_object_agg(slug, name), '{}') from instrument),
		(select coalesce(jsonb_object_agg(id, price_group), '{}') from project),
		coalesce(jsonb_object_agg(id, name), '{}'),
		coalesce(jsonb_object_agg(id, coalesce(price_group, 'internal')), '{}')
		from person left join payer on id = person_id where id = any($1)`
	tx.Queue(query, personIDs).QueryRow(func(row pgx.Row) error {
		return row.Scan(&r.instrumentNames, &r.settings.ProjectGroups, &r.personNames, &r.settings.PersonGroups)
	})
	return r, tx.Flush(ctx)
}

// SaveWaivers queues the waiver of the late cancellation fee of each reservation that changes make more
// expensive at short notice. A waiver ends with the time that is reserved now, even after a move.
func (changes PriceChanges) SaveWaivers(b *postgres.Batch) {
	var reservationIDs []id.Use
	for _, change := range changes {
		if change.waivesLateFee {
			reservationIDs = append(reservationIDs, change.id)
		}
	}
	if len(reservationIDs) > 0 {
		b.Queue("update reservation set late_fee_waived_until = booked_until where id = any($1)", reservationIDs)
	}
}
