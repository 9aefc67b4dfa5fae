-- One row for each queue. Publishing locks it, so relays share one window and one rate.
create table lane (
  name        text primary key,
  tokens      double precision not null default 0,
  refilled_at timestamptz not null default now()
) with (fillfactor = 10);

insert into lane (name) values ('payments');

create type outbox_state as enum ('waiting', 'queued', 'leased');

-- One row for each piece of unfinished work. It is written with the change that needs the work and deleted with
-- the change that finishes it.
create table outbox (
  id         bigint generated always as identity primary key,
  -- The seq of the payment.
  subject    bigint not null,
  -- When somebody must look next, whatever the state.
  due_at     timestamptz not null default now(),
  state      outbox_state not null default 'waiting',
  -- Raised by each claim. A worker's writes count only while it holds the current number.
  attempt    integer not null default 0,
  -- 0 only looks at the gateway, 1 is interactive, 2 is bulk.
  priority   smallint not null check (priority between 0 and 2),
  last_error text
) with (
  -- Every row dies within moments, so vacuum by count and at full speed. Truncating would lock the table.
  autovacuum_vacuum_scale_factor = 0,
  autovacuum_vacuum_threshold = 2000,
  autovacuum_vacuum_cost_delay = 0,
  vacuum_index_cleanup = on,
  vacuum_truncate = false
);

create index outbox_due on outbox (state, priority, due_at);
