package billing

import (
	"cmp"

	"github.com/jackc/pgx/v5"

	"example.com/leasebook/internal/audit"
	"example.com/leasebook/internal/facility"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// selectSplit returns an SQL expression for the split of the use whose ID is the expression useID.
func selectSplit(useID string) string {
	return `(select coalesce(jsonb_agg(jsonb_build_object('project', project_id, 'percent', percent) order by position), '[]')
		from share where use_id = ` + useID + `)`
}

// selectAuditSpans returns an SQL expression for the spans in the audit entries of the lease l.
func selectAuditSpans(entryType audit.Type) string {
	return `(select jsonb_agg(jsonb_build_object(
			'start', (details ->> 'start')::timestamptz, 'end', coalesce((details ->> 'end')::timestamptz, at)))
		from audit where lease_id = l.id and type = '` + string(entryType) + `')`
}

// FeeRecordSQL is an SQL expression for the FeeRecord of the unbilled row n and its reservation r.
var FeeRecordSQL = `jsonb_build_object(
	'instrument', r.instrument, 'split', coalesce(n.split, ` + selectSplit("r.id") + `),
	'start', n.starts_at, 'end', n.ends_at, 'at', n.at, 'created_at', r.created_at, 'is_no_show', n.kind = 'no_show',
	'rates', n.rates, 'peaks', n.peaks, 'is_waived', n.rates is null and n.at < r.late_fee_waived_until,
	'available_at', greatest(r.created_at, case when r.starts_at = n.starts_at then r.ready_at end),
	'had_begun', coalesce(n.had_begun, r.state <> 'cancelled' and n.at >= greatest(r.starts_at, r.created_at, r.ready_at)))`

// recordSelection has SQL queries for the IDs of the leases, reservations, unbilled rows and projects to
// load. An empty query selects nothing. The holders' reservations around each lease are always loaded.
type recordSelection struct {
	leases, reservations, fees, projects string
}

func selectIDs(query string) string {
	if query == "" {
		return "any('{}')"
	}
	return "any(array(" + query + "))"
}

// buildQuery returns one statement, so that a check-in or a charge that commits meanwhile is counted
// exactly once. No reservation is longer than 744 hours, which bounds the index range. Reservations are
// joined to their IDs, because a scan that filters by any(array) takes quadratic time.
func (s recordSelection) buildQuery() string {
	return `with selected_lease as (select * from lease where id = ` + selectIDs(s.leases) + `)
	select jsonb_build_object(
		'leases', (
			select jsonb_agg(jsonb_build_object(
				'id', l.id, 'instrument', l.instrument, 'person', l.person_id, 'split', ` + selectSplit("l.id") + `,
				'started_at', l.started_at, 'expires_at', l.expires_at, 'ended_at', l.ended_at,
				'is_lapsed', l.state = 'lapsed',
				'forced_at', case l.state when 'force_released' then l.ended_at when 'active' then l.force_at end,
				'excused', ` + selectAuditSpans(audit.LeaseReprieved) + `,
				'downtime', ` + facility.SelectDowntimeSpans("l.instrument", "l.started_at") + `,
				'broken', ` + selectAuditSpans(audit.LeaseExcused) + `))
			from selected_lease l),
		'bookings', (
			select jsonb_agg(jsonb_build_object(
				'id', r.id, 'instrument', r.instrument, 'person', r.person_id, 'split', ` + selectSplit("r.id") + `,
				'start', r.starts_at, 'end', r.booked_until, 'created_at', r.created_at, 'ready_at', r.ready_at,
				'is_pending', r.state = 'pending', 'late_fee_waived_until', r.late_fee_waived_until,
				'lease', case when r.state in ('checked_in', 'completed') then r.lease_id end) order by r.starts_at)
			from unnest(array(
				` + cmp.Or(s.reservations, "select null::text where false") + `
				union select near.id from selected_lease l join reservation near using (person_id, instrument)
				where near.ends_at > l.started_at - interval '744 hours' and near.booked_until > l.started_at
					and (near.starts_at <= coalesce(l.ended_at, l.expires_at) or near.lease_id = l.id))) selected (id)
			join reservation r on r.id = selected.id
			where r.ended_at is null or r.state = 'completed' and r.lease_id is not null),
		'fees', (
			select jsonb_agg(` + FeeRecordSQL + `)
			from unbilled n join reservation r on r.id = n.use_id where n.id = ` + selectIDs(s.fees) + `),
		'charged', (
			select jsonb_object_agg(project_id, charged) from project_total where project_id = ` + selectIDs(s.projects) + `))`
}

var (
	leaseRecordsQuery = recordSelection{leases: "select $1::text"}.buildQuery()

	personRecordsQuery = recordSelection{
		leases: "select id from lease where state = 'active' and person_id = $1 and instrument = any($2)",
		reservations: `select id from reservation where person_id = $1 and instrument = any($2)
			and ends_at > now() - interval '744 hours' and (ended_at is null or booked_until > now())`,
	}.buildQuery()

	projectRecordsQuery = recordSelection{
		leases: `select id from lease l
			where id = any(array(select id from lease where state = 'active' union select use_id from unbilled))
				and exists (select from share where project_id = any($1) and use_id = any(array(
					select l.id union all select id from reservation
					where person_id = l.person_id and ends_at >= l.started_at and lease_id = l.id)))`,
		reservations: "select use_id from share where project_id = any($1) and not ended",
		fees:         "select id from unbilled where kind <> 'use'",
		projects:     "select unnest($1::text[])",
	}.buildQuery()
)

func (r *Records) scanRow(row pgx.Row) error { return row.Scan(r) }

// LoadLeaseRecords queues a query for one lease, running or ended, and the reservations around it.
func LoadLeaseRecords(b *postgres.Batch, lease id.Use, records *Records) {
	b.Queue(leaseRecordsQuery, lease).QueryRow(records.scanRow)
}

// LoadPersonRecords queues a query for a person's running leases and current reservations on slugs.
func LoadPersonRecords(b *postgres.Batch, person id.Person, slugs []id.Instrument, records *Records) {
	b.Queue(personRecordsQuery, person, slugs).QueryRow(records.scanRow)
}

// LoadCommitments queues the queries for the uncharged use of projects. Call Apply on the result once
// the batch has been sent.
func LoadCommitments(b *postgres.Batch, projects []*Project) *Commitments {
	commitments := &Commitments{projects: projects}
	projectIDs := make([]id.Project, len(projects))
	for index, project := range projects {
		projectIDs[index] = project.ID
	}
	LoadRates(b, nil, &commitments.rates)
	b.Queue(projectRecordsQuery, projectIDs).QueryRow(commitments.records.scanRow)
	return commitments
}
