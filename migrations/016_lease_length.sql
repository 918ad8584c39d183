-- The length that a lease's start asked for, which tells a retry from a different request.

-- +goose Up

-- Zero for a full term, and for leases that are older than this column.
alter table lease add column requested_length interval not null default '0';
