-- Downtime for each instrument, and idempotency keys that a retry can take over.

-- +goose Up

-- An interval in which changes could not be made: see package facility. It has no foreign key, because
-- a row is written while the instrument's row is locked by somebody else.
create table downtime (
    id         bigint generated always as identity primary key,
    -- Null for all instruments.
    instrument text collate "C",
    started_at timestamptz not null,
    -- Null while the health probe still finds the instrument blocked.
    ended_at   timestamptz,
    -- The transaction of the health probe that found the instrument blocked, if one did.
    probe_xid  xid
);
create unique index downtime_open on downtime (instrument) where ended_at is null;
create index on downtime (ended_at);

insert into downtime (started_at, ended_at) select down_from, down_until from heartbeat where down_from is not null;
alter table heartbeat drop column down_from, drop column down_until;

-- Aborts a transaction whose decisions did not take the current downtime into account.
-- +goose StatementBegin
create function abort_outdated_decision() returns void language plpgsql as $$
begin
    raise exception 'downtime was detected after the transaction had processed a deadline'
        using errcode = 'serialization_failure';
end $$;
-- +goose StatementEnd

-- The execution that owns the key, and the number of transactions that it has committed: see account.Once.
alter table receipt
    add column attempt_id   text collate "C",
    add column commit_count integer not null default 0;
