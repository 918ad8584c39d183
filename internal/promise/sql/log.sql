with story as (
    select lease_id, min(instrument) as instrument, array_agg(type::text) as types, count(*) filter (where type = 'lease.renewed') as renewals
    from audit where lease_id is not null group by lease_id
), imported as (
    -- An import logs one entry for each instrument, and none for each row.
    select instrument, max(recorded_at) as at from audit where type = 'import.instrument' group by instrument
)
select l.instrument, format('lease %s has no entry %s', l.id, wanted)
from lease l left join story s on s.lease_id = l.id left join imported i on i.instrument = l.instrument,
    unnest(array['lease.started', 'lease.' || nullif(l.state, 'active')]) wanted
where wanted is not null and wanted <> all(coalesce(s.types, '{}'))
    and not (s.lease_id is null and l.state = 'released' and coalesce(l.ended_at <= i.at, false))

union all
select l.instrument, format('lease %s has %s renewals, and the log has %s', l.id, l.renewals, coalesce(s.renewals, 0))
from lease l left join story s on s.lease_id = l.id where l.renewals <> coalesce(s.renewals, 0)

union all
select coalesce(instrument, ''), format('the log tells of lease %s, which is gone', lease_id) from story s
where not exists (select from lease where id = s.lease_id)

union all
select r.instrument, format('recovery %s has no entry %s', r.id, wanted)
from recovery r left join story s using (lease_id),
    unnest(array['recovery.started', case when r.completed_at is not null then 'recovery.completed' end]) wanted
where wanted is not null and wanted <> all(coalesce(s.types, '{}'))

union all
select r.instrument, format('reservation %s has no entry %s', r.id, wanted)
from reservation r left join imported i using (instrument),
    unnest(array[
        -- The used part of an interrupted reservation is a new row, which nobody reserved.
        case when not coalesce(r.created_at <= i.at, false) and not (r.state = 'completed'
                and (r.instrument, r.ended_at) in (select instrument, at from audit where type = 'reservation.interrupted'))
            then 'reservation.created' end,
        case when r.state in ('cancelled', 'no_show', 'undelivered') then 'reservation.' || r.state end]) wanted
where wanted is not null and not exists (select from audit where type = wanted and details->>'reservation' = r.id)

union all
select instrument, format('queue entry %s has no entry queue.joined', id) from queue_entry e
where not exists (select from audit where type = 'queue.joined' and instrument = e.instrument and person_id = e.person_id and at = e.joined_at)

union all
select '', 'the trigger that keeps the log append-only is missing or disabled'
where not exists (select from pg_trigger where tgrelid = 'audit'::regclass and tgname = 'append_only' and tgenabled = 'A')
