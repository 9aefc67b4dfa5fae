create type payment_status as enum
  ('pending', 'processing', 'unknown', 'authorized', 'succeeded', 'failed', 'canceled');

-- No foreign keys here: accounts, keys and payments are never deleted, and each check would lock the account's
-- row once for every payment.
create table payment (
  seq               bigint generated always as identity primary key,
  created_at        timestamptz not null default now(),
  updated_at        timestamptz not null default now(),
  succeeded_at      timestamptz,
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
  -- A confirm may have been sent.
  marked            boolean not null default false,
  bulk              boolean not null,
  currency          text not null,
  idempotency_key   text collate "C" not null,
  payment_method    text not null,
  customer          text collate "C",
  description       text,
  reference         text collate "C",
  batch             text collate "C",
  -- json rather than jsonb, to keep the members in the order in which they were sent.
  metadata          json,
  -- The gateway's intent. Written once: no other intent is ever confirmed for this payment.
  gateway_reference text collate "C",
  -- Why the payment failed. Before that, it is the recorded decision to cancel the intent.
  failure           json,
  constraint mark_names_its_intent check (not marked or gateway_reference is not null),
  constraint only_marked_can_be_charged check (marked or status not in ('unknown', 'authorized', 'succeeded')),
  constraint success_has_its_time check ((status = 'succeeded') = (succeeded_at is not null)),
  constraint failure_has_its_reason check (status <> 'failed' or failure is not null)
);

-- A list without a status filter merges this index's runs, one for each status.
create index payment_by_status on payment (account_seq, status, created_at);
create index payment_by_success on payment (account_seq, succeeded_at) where succeeded_at is not null;
create index payment_by_intent on payment (gateway_reference) where gateway_reference is not null;
create index payment_by_customer on payment (account_seq, customer, status, created_at) where customer is not null;
create index payment_by_reference on payment (account_seq, reference, status, created_at) where reference is not null;
create index payment_by_batch on payment (account_seq, batch, status, created_at) where batch is not null;

-- An event holds only what differs between versions of its payment.
create table event (
  payment_seq bigint not null,
  occurred_at timestamptz not null,
  version     integer not null,
  status      payment_status not null,
  primary key (payment_seq, version)
);
