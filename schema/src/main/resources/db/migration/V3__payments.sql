create type payment_status as enum
    ('pending', 'processing', 'unknown', 'authorized', 'succeeded', 'failed', 'canceled');
create type payment_action as enum ('capture', 'cancel');

-- No foreign keys here: accounts, keys and payments are never deleted, and each check would lock the account's
-- row once for every payment.
create table payment (
    seq               bigint primary key default nextval('subject_seq'),
    created_at        timestamptz not null default now(),
    updated_at        timestamptz not null default now(),
    succeeded_at      timestamptz,
    scheduled_at      timestamptz,
    expires_at        timestamptz,
    -- A hash of the account's id and the idempotency key, so this one index settles races and finds replays.
    id                uuid not null unique,
    -- A hash of the request, which tells a replay from a reused key.
    fingerprint       uuid not null,
    account_seq       integer not null,
    api_key_seq       integer not null,
    amount            integer not null check (amount between 1 and 99999999),
    status            payment_status not null default 'pending',
    version           integer not null default 1,
    -- Part of the gateway's idempotency key for the create. Raised when the gateway has stored a 500 for it.
    create_round      integer not null default 0,
    -- What the client has asked for since. The first request stands.
    requested         payment_action,
    amount_to_capture integer,
    amount_captured   integer not null default 0,
    -- The refunds that have not failed: those asked for here, and those found at the gateway.
    amount_reserved   integer not null default 0,
    amount_outside    integer not null default 0,
    -- The refunds that have succeeded.
    amount_refunded   integer not null default 0,
    amount_refundable integer not null
        generated always as (greatest(0, amount_captured - amount_reserved - amount_outside)) stored,
    -- A confirm may have been sent.
    marked            boolean not null default false,
    bulk              boolean not null,
    manual            boolean not null,
    disputed          boolean not null default false,
    currency          text not null,
    idempotency_key   text collate "C" not null,
    payment_method    text not null,
    customer          text collate "C",
    description       text,
    reference         text collate "C",
    batch             text collate "C",
    unique_key        text collate "C",
    -- json rather than jsonb, to keep the members in the order in which they were sent.
    metadata          json,
    gateway_options   json,
    -- The gateway's intent. Written once: no other intent is ever confirmed for this payment.
    gateway_reference text collate "C",
    -- Why the payment failed. Before that, it is the recorded decision to cancel the intent.
    failure           json,

    constraint mark_names_its_intent check (not marked or gateway_reference is not null),
    constraint only_marked_can_be_charged check (marked or status not in ('unknown', 'authorized', 'succeeded')),
    constraint success_has_its_time check ((status = 'succeeded') = (succeeded_at is not null)),
    constraint failure_has_its_reason check (status <> 'failed' or failure is not null),
    constraint refunds_fit_the_capture check (amount_reserved between 0 and amount_captured)
) with (
    -- Each payment leaves dead entries in the pending and processing runs, which every list crosses. By default they
    -- would pile up in proportion to the history.
    autovacuum_vacuum_scale_factor = 0,
    autovacuum_vacuum_threshold = 1000000
);

-- A list without a status filter merges this index's runs, one for each status.
create index payment_by_status on payment (account_seq, status, created_at);
create index payment_by_success on payment (account_seq, succeeded_at) where succeeded_at is not null;
-- Lists are in order of creation. The longest wait says how far back one that filters by success must read.
create index payment_by_long_wait on payment ((succeeded_at - created_at))
    where succeeded_at - created_at > interval '1 hour';
create index payment_by_intent on payment (gateway_reference) where gateway_reference is not null;
create index payment_by_customer on payment (account_seq, customer, status, created_at) where customer is not null;
create index payment_by_reference on payment (account_seq, reference, status, created_at) where reference is not null;
create index payment_by_batch on payment (account_seq, batch, status, created_at) where batch is not null;
create index payment_held_by_batch on payment (account_seq, batch, created_at)
    where batch is not null and status = 'authorized' and requested is null;
create index payment_by_expiry on payment (expires_at)
    where expires_at is not null and not marked and status in ('pending', 'processing');
create unique index payment_alive_by_unique_key on payment (account_seq, unique_key)
    where unique_key is not null and status not in ('failed', 'canceled');

-- An intent that a repair found confirmed and that no payment here knew to be. The payment with this id adopts it,
-- also one that a client's replay has yet to make.
create table lost_intent (
    id       uuid primary key,
    intent   text not null,
    amount   bigint not null,
    currency text not null
);

-- No payment of the batch that was accepted by this time is marked any more. A sweep then cancels them.
create table batch_cancel (
    account_seq integer not null,
    batch       text collate "C" not null,
    canceled_at timestamptz not null,
    swept       boolean not null default false,
    primary key (account_seq, batch)
);

create index batch_cancel_unswept on batch_cancel (canceled_at) where not swept;

-- A payment of a batch that has just finished. These rows are only ever added, so no two writers wait for each
-- other. A worker then moves them into the totals.
create table batch_outcome (
    ended_at     timestamptz not null default now(),
    account_seq  integer not null,
    status       payment_status not null,
    -- Of a payment that succeeded, what was captured.
    amount       integer not null,
    batch        text collate "C" not null,
    currency     text not null,
    -- Empty unless it failed.
    failure_code text not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 10000, vacuum_truncate = false);

create index batch_outcome_by_batch on batch_outcome (account_seq, batch);
create index batch_outcome_by_time on batch_outcome (ended_at);

create table batch_total (
    payments     bigint not null,
    amount       bigint not null,
    account_seq  integer not null,
    status       payment_status not null,
    batch        text collate "C" not null,
    currency     text not null,
    failure_code text not null,
    primary key (account_seq, batch, status, currency, failure_code)
);

-- No text of the gateway's may stop this: PostgreSQL will not read JSON with an escaped NUL, nor index a long code.
create function keep_batch_outcome() returns trigger language plpgsql as $$
begin
    insert into batch_outcome (account_seq, batch, status, currency, amount, failure_code)
    values (new.account_seq, new.batch, new.status, new.currency,
            case when new.status = 'succeeded' then new.amount_captured else new.amount end,
            coalesce(case when new.status = 'failed'
                          then left(replace(new.failure::text, '\u0000', '\u0020')::json ->> 'code', 255) end, ''));
    return null;
end $$;

-- These statuses are final, so it runs once for each payment.
create trigger keep_batch_outcome after update of status on payment for each row
    when (new.batch is not null and new.status <> old.status and new.status in ('succeeded', 'failed', 'canceled'))
    execute function keep_batch_outcome();

-- Called after pass_gate, and a function for the same reason.
create function batch_canceled_at(account integer, name text) returns timestamptz language plpgsql as $$
begin
    return (select canceled_at from batch_cancel where account_seq = account and batch = name collate "C");
end
$$;

create table refund (
    seq               bigint primary key default nextval('subject_seq'),
    payment_seq       bigint not null,
    created_at        timestamptz not null default now(),
    updated_at        timestamptz not null default now(),
    -- A round is one idempotency key at the gateway. These are its first and its latest mark.
    round_began_at    timestamptz,
    marked_at         timestamptz,
    id                uuid not null unique,
    payment_id        uuid not null,
    account_seq       integer not null,
    amount            integer not null check (amount between 1 and 99999999),
    status            payment_status not null check (status not in ('authorized', 'canceled')),
    version           integer not null default 1,
    round             integer not null default 0,
    round_closed      boolean not null default false,
    currency          text not null,
    reason            text,
    gateway_reference text collate "C",
    failure           json,
    -- A refund that was found at the gateway has none of these three, and is never sent.
    api_key_seq       integer,
    fingerprint       uuid,
    idempotency_key   text,

    constraint failure_has_its_reason check ((status = 'failed') = (failure is not null)),
    constraint found_at_the_gateway check (idempotency_key is not null or gateway_reference is not null)
);

create index refund_by_account on refund (account_seq, created_at);
create index refund_by_payment on refund (payment_seq, created_at);
create unique index refund_by_reference on refund (gateway_reference) where gateway_reference is not null;
