-- Waitlist entries keep the details of the reservation that they ask for, and can form a bundle.

-- +goose Up

alter table waitlist_entry
    add column note         text not null default '',
    -- Who pays, as a list of shares. Null if the request named nobody.
    add column split        jsonb,
    -- The hold of the entry's latest turn. It is not a foreign key, because a hold is deleted when it ends.
    add column hold_id      text collate "C",
    -- The entries of a bundle, one for each instrument, share the ID of the first.
    add column bundle_id    text collate "C",
    -- Whether the time of a bundle's part is free on its own instrument.
    add column availability text check (availability in ('taken', 'freed', 'free')),
    add constraint waitlist_entry_bundle check ((bundle_id is null) = (availability is null));
update waitlist_entry set hold_id = hold.id from hold where hold.entry_id = waitlist_entry.id;
create index waitlist_entry_by_hold on waitlist_entry (hold_id) where hold_id is not null;
create index waitlist_entry_by_bundle on waitlist_entry (bundle_id) where bundle_id is not null;

-- True from when the hold's form is unloaded until it is loaded again.
alter table hold add column abandoned boolean not null default false;
