create type reconciliation_status as enum ('running', 'finished', 'failed');
create type reconciliation_phase as enum
    ('our_payments', 'our_refunds', 'intents', 'refunds', 'disputes', 'unlisted', 'adoption');

create table reconciliation (
    seq           bigint primary key default nextval('subject_seq'),
    id            text not null unique default 'rec_' || replace(gen_random_uuid()::text, '-', ''),
    range_from    timestamptz not null,
    range_to      timestamptz not null check (range_to > range_from),
    repair        boolean not null,
    hourly        boolean not null,
    status        reconciliation_status not null default 'running',
    -- Where it goes on. Each phase has its own kind of bookmark.
    phase         reconciliation_phase not null default 'our_payments',
    bookmark      text,
    compared      bigint not null default 0,
    error         text,
    created_at    timestamptz not null default now(),
    ended_at      timestamptz
) with (fillfactor = 50);

create index reconciliation_hourly on reconciliation (status, created_at) where hourly;
create unique index reconciliation_one_hourly on reconciliation (hourly) where hourly and status = 'running';

-- The payments and refunds that succeeded by our books, until the gateway has shown them.
create table awaited (
    reconciliation_seq bigint not null,
    subject            bigint not null,
    primary key (reconciliation_seq, subject)
);

create type finding_kind as enum
    ('missing_here', 'missing_at_gateway', 'duplicate', 'status_differs', 'amount_differs', 'outside_refund');

create table finding (
    seq                bigint generated always as identity,
    reconciliation_seq bigint not null references reconciliation,
    kind               finding_kind not null,
    payment_id         text,
    refund_id          text,
    gateway_reference  text not null,
    detail             text not null,
    resolved_at        timestamptz,
    primary key (reconciliation_seq, seq),
    unique (reconciliation_seq, kind, gateway_reference)
);

create index finding_open on finding (seq) where resolved_at is null;
create index finding_open_by_payment on finding (payment_id, seq) where resolved_at is null;
create index finding_open_by_object on finding (kind, gateway_reference) where resolved_at is null;
