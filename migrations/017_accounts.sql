-- Accent-insensitive search, hashed login names, password reset links, known browsers, and the
-- constraint that keeps an admin able to sign in.

-- +goose Up

create extension if not exists unaccent;

-- fold_text removes letter case, accents and apostrophes. Every search and every sort by name uses it.
-- lower does not know that Σ is ς at the end of a word, so both forms become σ.
-- unaccent is declared stable because its rules file can change; an index needs an immutable function.
create function fold_text(value text) returns text language sql immutable strict parallel safe
    return replace(
        lower(unaccent('unaccent'::regdictionary, normalize(translate(value, '''’‘ʼ`´', ''), nfkc))),
        'ς', 'σ');

alter table person
    drop column sought,
    add column search_text text generated always as (fold_text(name || ' ' || email)) stored;
drop index person_name;
create index person_name on person (fold_text(name), id);

-- The old table held login names as typed, which can be passwords. Dropping it deletes its files,
-- whereas dropping the column would leave the values on disk.
drop table sign_in_attempt;

-- Password attempts, by the SHA-256 hash of the lower-case login name or of the LDAP entry's identifier.
create table sign_in_attempt (
    login_hash bytea primary key,
    count      integer     not null,
    since      timestamptz not null
);

-- A reset link is requested on the sign-in page, and has a shorter lifetime than one that an admin issues.
alter table link add column is_reset boolean not null default false;
update link set is_reset = true where person_id is not null and expires_at <= now() + interval '2 hours';

-- The HMAC key of the cookie that identifies a browser which has signed in before.
create table browser_key (
    only_row boolean primary key default true check (only_row),
    key      bytea not null
);
insert into browser_key (key) values (sha256(uuid_send(gen_random_uuid()) || uuid_send(gen_random_uuid())));

-- list_usable_admins returns the active admins who have a password, or an identity at a provider that
-- is enabled in the given sign-in settings.
-- +goose StatementBegin
create function list_usable_admins(settings jsonb) returns setof text language sql stable as $$
    select id from person
    where role = 'admin' and active and (password_hash is not null or exists (
        select from identity where person_id = person.id and (
            issuer = 'ldap' and settings #> '{ldap,enabled}' = 'true'
            or issuer = settings #>> '{oidc,issuer}' and settings #> '{oidc,enabled}' = 'true')))
$$;
-- +goose StatementEnd

-- require_admin_access rejects a transaction that removes the last active admin, or the last admin's
-- means of signing in. It runs at commit, so its advisory lock is the last lock taken and cannot
-- deadlock. Each statement after the lock has a new snapshot, which includes the previous lock holder.
-- +goose StatementBegin
create function require_admin_access() returns trigger language plpgsql as $$
declare
    had_access boolean;
begin
    perform pg_advisory_xact_lock(hashtext('leasebook admin access'));
    if tg_table_name = 'person' then
        if not exists (select from person where role = 'admin' and active) then
            raise check_violation using constraint = 'admin_access', message = 'no active admin would remain';
        end if;
        had_access := old.password_hash is not null or old.single_sign_on;
    else
        had_access := exists (select from list_usable_admins(old.settings));
    end if;
    if had_access and not exists (select from list_usable_admins((select settings from sign_in_settings))) then
        raise check_violation using constraint = 'admin_access', message = 'no admin would be able to sign in';
    end if;
    return null;
end $$;
-- +goose StatementEnd

create constraint trigger admin_access after update of role, active, password_hash, single_sign_on on person
    deferrable initially deferred for each row
    when (old.role = 'admin' and old.active and (
        new.role <> 'admin' or not new.active
        or old.password_hash is not null and new.password_hash is null
        or old.single_sign_on and not new.single_sign_on))
    execute function require_admin_access();

create constraint trigger admin_access after update of settings on sign_in_settings
    deferrable initially deferred for each row execute function require_admin_access();
