package privacy

import (
	"encoding/json"

	"example.com/leasebook/internal/account"
	"example.com/leasebook/internal/id"
	"example.com/leasebook/internal/postgres"
)

// subjects is what an export holds. Columns are named one by one, so that no hash can slip in.
var subjects = map[string]string{
	"account": `id, name, email, role, (select name from lab where id = lab_id) lab, runs, active, single_sign_on,
		(select price_group from payer where person_id = $1) from person where id = $1`,
	"identities": "issuer, subject from identity where person_id = $1",
	"cards":      "number, lost from card where person_id = $1 order by id",
	"keys":       "name, created_at from api_key where person_id = $1 order by id",
	"feeds":      "instrument, created_at from feed where person_id = $1 order by id",
	"devices":    "name, split_part(endpoint, '/', 3) service, created_at from push_device where person_id = $1 order by id",
	"muted":      "channel, muted topics from notice_preference where person_id = $1 order by channel",
	"training":   "instrument, level, expires_at, used_at, requested_at, request from qualification where person_id = $1 order by instrument",
	"leases":     "id, instrument, state, sample, renewals, started_at, expires_at, ended_at, force_reason from lease where person_id = $1 order by started_at",
	"answers":    "lease_id lease, moment, answers, answered_at from question_sheet where person_id = $1 order by asked_at",
	"reservations": `id, instrument, state, starts_at, ends_at, booked_until, note, created_at
		from reservation where person_id = $1 order by starts_at`,
	"holds": "instrument, starts_at, ends_at, expires_at from hold where person_id = $1 order by id",
	"queues": `instrument, state, joined_at, offered_at, ended_at
		from queue_entry where person_id = $1 order by arrival`,
	"waitlist": `instrument, state, starts_at, ends_at, joined_at, note, split
		from waitlist_entry where person_id = $1 order by arrival`,
	"problems": "instrument, text, reported_at, resolved_at from problem where person_id = $1 order by reported_at",
	"projects": `id, name, fund_code, owner_id is not distinct from $1 owned from project
		where owner_id = $1 or id in (select project_id from project_member where person_id = $1) order by id`,
	"charges": `id, kind, instrument, (select name from project where id = project_id) project, used_at, month, amount::text, title, explanation,
		case when queried_by = $1 then query end query from charge where person_id = $1 order by used_at, id`,
	"charge_comments": `charge_id charge, kind, text, created_at from charge_comment
		where author_id = $1 or kind = 'answer' and charge_id in (select id from charge where person_id = $1)
		order by id`,
	// A recovery's token and its agent's output are for staff, and a newcomer's name is the newcomer's.
	"log": `type, at, instrument, lease_id lease,
		coalesce((select details from audit_identity where entry_id = a.id and people <@ array[$1::text]), details) - 'token' - 'output' details
		from audit a where person_id = $1 order by id`,
	"actions": "type, at, instrument from audit where actor_id = $1 and actor_id is distinct from person_id order by id",
}

func load(b *postgres.Batch, who id.Person, into Data) {
	for subject, rows := range subjects {
		into[subject] = []json.RawMessage{}
		postgres.Column[json.RawMessage]("select row_to_json(r)").Queue(b,
			func(row json.RawMessage) { into[subject] = append(into[subject], row) }, "from (select "+rows+") r", who)
	}
}

// forget queues the removal of what identifies a person outside their account.
func forget(b *postgres.Batch, p account.Person) {
	for _, statement := range []string{
		"delete from identity where person_id = $1",
		"delete from card where person_id = $1",
		"delete from notice_preference where person_id = $1",
		"delete from project_member where person_id = $1",
		"update project set owner_id = null where owner_id = $1",
		"update reservation set note = '' where person_id = $1 and note <> ''",
		"update waitlist_entry set note = '' where person_id = $1 and note <> ''",
		"update qualification set request = '', requested_at = null where person_id = $1",
		"update station set tapped_by = null, tapped_at = null where tapped_by = $1",
		// The error of a mail that failed can quote its address.
		"delete from river_job where kind in ('mail', 'push') and args->>'person' = $1",
	} {
		b.Queue(statement, p.ID)
	}
	// An upload can be compressed, or name the person in any spelling, so it cannot be searched reliably.
	b.Queue("delete from upload")
	// Somebody who was turned down and later invited was a newcomer under another identifier.
	b.Queue("delete from newcomer where id = $1 or lower(email) = lower($2)", p.ID, p.Email)
	b.Queue("delete from audit_identity where $1 = any(people) or strpos(lower(details->>'name'), lower($2)) > 0", p.ID, "("+p.Email+")")
}
