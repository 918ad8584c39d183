-- Budgets are computed from the open uses, fees keep their payers, and charges keep their history.

-- +goose Up

alter table share drop column estimate;

-- A reservation's time is now charged to the reservation's own shares. Until now, a change of payer
-- at or after check-in was stored only on the lease.
create temporary table funded_by_lease on commit drop as
select r.id as reservation_id, l.id as lease_id, r.ended_at is not null as ended
from lease l
join reservation r on r.lease_id = l.id and r.person_id = l.person_id and r.starts_at <= l.started_at
where l.state = 'active' or l.id in (select use_id from unbilled);
delete from share where use_id in (select reservation_id from funded_by_lease);
insert into share (use_id, position, project_id, percent, ended)
select f.reservation_id, s.position, s.project_id, s.percent, f.ended
from funded_by_lease f join share s on s.use_id = f.lease_id;

-- False until the person names a payer. An empty last_split then means that they chose to pay.
alter table payer add column has_chosen boolean not null default false;
update payer set has_chosen = last_split <> '[]' or price_group = 'internal';

-- The reservation at the time that its owner moved it. Null if it has not changed since.
alter table unbilled
    add column split     jsonb,
    add column had_begun boolean;

-- The rate of each payer and the peak hours of a fee that waits for its time to be over. Null until it is
-- first priced.
alter table unbilled
    add column rates jsonb,
    add column peaks jsonb;

-- Until when the owner can cancel or move free, because staff raised the price at short notice.
alter table reservation add column late_fee_waived_until timestamptz;

-- The line that replaces a line of a closed month on another payer's statement.
alter table charge add column moved_to text collate "C" references charge;
update charge original set moved_to = replacement.id
from charge correction, charge replacement
where correction.corrects = original.id
    and replacement.person_id = original.person_id and replacement.used_at = original.used_at
    and starts_with(replacement.explanation, original.explanation || E'\n' || correction.explanation);
create index charge_moved on charge (moved_to) where moved_to is not null;

create table charge_comment (
    id         bigint generated always as identity primary key,
    charge_id  text collate "C" not null references charge on delete cascade,
    kind       text not null check (kind in ('question', 'answer')),
    author_id  text collate "C" not null references person,
    text       text not null,
    created_at timestamptz not null
);
create index on charge_comment (charge_id);
create index on charge_comment (author_id);
insert into charge_comment (charge_id, kind, author_id, text, created_at)
select c.id, 'question', c.queried_by, c.query, coalesce((
    select max(at) from audit
    where person_id = c.person_id and type = 'charge.queried' and details ->> 'charge' = c.id), now())
from charge c where c.query <> '' and c.queried_by is not null;
