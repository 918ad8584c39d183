package audit

import (
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// LoadServiceStopRecipients queues a query for the active people who were told that an instrument is
// out of service, since it was last put back in service.
func LoadServiceStopRecipients(b *postgres.Batch, slug id.Instrument, yield func(id.Who)) {
	query := postgres.Query[id.Who]{
		Select: "select p.id, p.name from audit a join person p on p.id = a.person_id",
		Fields: func(person *id.Who) []any { return []any{&person.ID, &person.Name} },
	}
	query.Queue(b, yield, `where a.type = $2 and a.instrument = $1 and p.active
		and a.id > coalesce((select max(id) from audit where type = $3 and instrument = $1), 0)
		order by a.id`, slug, ServiceStopped, BackInService)
}

// LoadStaffNotice queues a query for the last notice of a force-release on an instrument's active lease
// that was not given for an outage and has not been withdrawn.
func LoadStaffNotice(b *postgres.Batch, slug id.Instrument, yield func(Entry)) {
	entries.Queue(b, yield, `where a.type = $2
		and a.lease_id = (select id from lease where instrument = $1 and state = 'active')
		and a.id > coalesce((select max(id) from audit where lease_id = a.lease_id and type = $3), 0)
		and not exists (select from outage where instrument = $1 and starts_at = (a.details->>'until')::timestamptz)
		order by a.id desc limit 1`, slug, LeaseNoticeGiven, LeaseNoticeWithdrawn)
}
