-- A try at a payment, a refund or a reconciliation that went wrong. The outbox row remembers only the latest.
create table failed_try (
    seq         bigint generated always as identity primary key,
    subject     bigint not null,
    tried_at    timestamptz not null default now(),
    next_try_at timestamptz not null,
    error       text not null
);

create index failed_try_by_subject on failed_try (subject, seq);

create function keep_failed_try() returns trigger language plpgsql as $$
begin
    insert into failed_try (subject, next_try_at, error) values (new.id, new.due_at, coalesce(new.last_error, ''));
    return null;
end $$;

-- Work that succeeds never raises its failures, and so never runs this. A webhook's tries are its deliveries.
create trigger keep_failed_try after update of failures on outbox
    for each row when (new.failures > old.failures and new.lane = 'payments') execute function keep_failed_try();

-- What operators have done. An entry is committed before its action starts, so no action is without one.
create table audit (
    seq      bigint generated always as identity primary key,
    acted_at timestamptz not null default now(),
    operator text not null,
    via      text not null check (via in ('console', 'api')),
    address  text not null,
    action   text not null,
    subject  text collate "C",
    detail   text,
    -- Null if the process or the database failed before the action answered.
    result   text
);

create index audit_by_subject on audit (subject, seq) where subject is not null;

-- Logins live here, so that every API knows them.
create table operator_session (
    token_hash bytea primary key,
    expires_at timestamptz not null
);
