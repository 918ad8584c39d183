-- The calendar of the time is not kept, so an entry counts as passed over only where it must have
-- fitted: it asked for no more than the later one, whose owner had no time of their own ahead, and
-- no rule or training has ever told people apart on the instrument.
select later.instrument, format('entry %s had its offer while the older entry %s waited', later.id, older.id)
from queue_entry later
join instrument i on i.slug = later.instrument
-- No wait is longer than a day. Naming the two days on which it can have begun makes this a hash join.
cross join lateral (values (later.offered_at), (later.offered_at - interval '24 hours')) began (day)
join queue_entry older on older.instrument = later.instrument and older.arrival < later.arrival
    and date_trunc('day', older.joined_at, 'UTC') = date_trunc('day', began.day, 'UTC')
where older.length <= later.length and older.joined_at <= later.offered_at
    and coalesce(older.ended_at, 'infinity') > later.offered_at and older.give_up_at > later.offered_at
    and not coalesce((i.policy->>'training_required')::boolean, false)
    and not exists (select from audit where type = 'rule.saved')
    and not exists (select from audit where type = 'instrument.changed' and instrument = i.slug and at > later.offered_at)
    -- The older entry may have asked for more at the time.
    and not exists (select from audit where type = 'queue.changed' and instrument = i.slug
        and person_id = older.person_id and at >= later.offered_at)
    and not exists (select from reservation where instrument = i.slug and person_id = later.person_id and booked_until > later.offered_at
        and created_at <= later.offered_at)
    and not exists (select from audit where type in ('hold.taken', 'waitlist.turn') and instrument = i.slug and person_id = later.person_id
        and at <= later.offered_at and (details->>'end')::timestamptz > later.offered_at)

union all
select e.instrument, format('lease %s began during the offer to entry %s', l.id, e.id)
from queue_entry e
join lease l on l.instrument = e.instrument and l.started_at > e.offered_at and l.started_at < least(e.offer_until, e.ended_at)
where l.person_id <> e.person_id and exists (select from audit where lease_id = l.id)
