alter table api_key
    add column name text,
    -- Null means every scope, also those that are added later.
    add column scopes text[] check (cardinality(scopes) > 0),
    add column last_used_at timestamptz;

-- The operator that the environment names is not in this table.
create table operator (
    seq           integer generated always as identity primary key,
    id            text not null unique default 'op_' || replace(gen_random_uuid()::text, '-', ''),
    name          text not null,
    -- The name in lower case, as the services fold it. lower() would depend on the database's locale.
    folded_name   text collate "C" not null unique,
    role          text not null check (role in ('viewer', 'support', 'finance', 'admin')),
    -- Null for an operator who has only single sign-on.
    password_hash text,
    -- Replaced with the name or the password, which ends the sessions that carry the old value.
    login_id      uuid not null unique default gen_random_uuid(),
    created_at    timestamptz not null default now()
);

-- Null for the operator that the environment names. It is no foreign key, since it may match no operator any more.
alter table operator_session add column login_id uuid;

-- How many wrong passwords each address has sent in its present period.
create table wrong_password (
    address    text collate "C" primary key,
    sent       integer not null check (sent >= 0),
    expires_at timestamptz not null
);

create index wrong_password_by_expiry on wrong_password (expires_at);

-- Where each operator has given the right password lately, behind a proxy that is not known to be one.
create table known_address (
    folded_name text collate "C" not null,
    address     text collate "C" not null,
    expires_at  timestamptz not null,
    primary key (folded_name, address)
);

create index known_address_by_expiry on known_address (expires_at);

-- An older API would let every key and every session do everything.
update compatibility set oldest_schema_version = 11;
