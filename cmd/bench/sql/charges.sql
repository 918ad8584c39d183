-- The leases of the last 400 days are charged for, and in a furnished facility all are.
set local session_replication_role = replica;

insert into charge (id, kind, use_id, instrument, person_id, project_id, used_at, used_until, month, amount, title, explanation)
select scaffold.id('m', n), 'use', lease_id, instrument, person_id, project_id, starts_at, ended_at, date_trunc('month', starts_at),
       round(extract(epoch from ended_at - starts_at) / 3600 * 42.5, 2), 'Use of ' || instrument, (ended_at - starts_at) || ' at 42.50 an hour.'
from session where past and not missed and ((select furnished from wanted) or starts_at > now() - interval '400 days');

insert into project_total select project_id, sum(amount) from charge where project_id is not null group by 1;

insert into share (use_id, position, project_id, percent, ended)
select case when past and not missed then lease_id else id end, 0, project_id, 100, past from session where project_id is not null;
