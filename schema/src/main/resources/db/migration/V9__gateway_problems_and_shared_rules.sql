alter table lane
    add column down_since timestamptz,
    -- Intents of payments from before this say nothing about the key, because an operator has accepted another.
    add column key_accepted_at timestamptz;

create type problem_kind as enum ('key', 'queue', 'events', 'tag');

-- What a worker or a relay has found wrong with its key or its queue. The row goes when that is mended.
create table gateway_problem (
    kind       problem_kind primary key,
    reason     text not null,
    since      timestamptz not null default now(),
    -- Set if it counts only while the process that reported it goes on doing so.
    expires_at timestamptz
);

-- A worker that meets a difference by itself raises a finding without a reconciliation.
alter table finding
    drop constraint finding_pkey,
    add primary key (seq),
    add column found_at timestamptz not null default now();
alter table finding alter column reconciliation_seq drop not null;

update finding set found_at = (select created_at from reconciliation where seq = reconciliation_seq);

create index finding_by_reconciliation on finding (reconciliation_seq, seq);

-- The gateway can complete a send that got a 500 at any later time. Schema 6 did not record why a round had closed.
alter table refund add column may_complete_late boolean not null default false;

update refund set may_complete_late = true
where (round_closed or round > 0) and gateway_reference is null and status <> 'failed';

drop function batch_canceled_at;

-- Shares the same lock as pass_gate, so a cancel of the batch comes either before this or after the commit. It is
-- strict, so for a payment without a batch it is null and is not even called.
create function batch_is_canceled(account integer, name text, accepted_at timestamptz) returns boolean
    language plpgsql strict as $$
begin
    perform pg_advisory_xact_lock_shared(hashtext('payonce gate'));
    return exists (select from batch_cancel
                   where account_seq = account and batch = name collate "C" and canceled_at >= accepted_at);
end
$$;

-- Schema 6 let an authorization that landed late outlive the cancel of its batch.
update batch_cancel set swept = false where swept;

-- Schema 6 also left the intents of failed payments open. These rows cancel them, as bulk work with a flow of its own.
insert into outbox (id, kind, flow, priority)
select seq, 'payment', 0, 2 from payment where status in ('failed', 'canceled') and gateway_reference is not null
on conflict do nothing;

-- The rules below are each used by several statements. The planner writes such a one-line function out in place, unless
-- it contains a subquery, so the callers pass those in.

create function requested_priority(bulk boolean) returns integer language sql immutable as $$
    select case when bulk then 2 else 1 end
$$;

-- Whether money may move for a payment, as a label of SendPermission. Only a pause stops the capture of an
-- authorization. Pass it (select pass_gate(...)) and (select held_before()), which then run once for a statement.
create function send_permission(payment payment, paused_from integer, held_before timestamptz) returns text
    language sql as $$
    select case when paused_from <= requested_priority(payment.bulk) then 'paused'
                when payment.status = 'authorized' then 'granted'
                when batch_is_canceled(payment.account_seq, payment.batch, payment.created_at) then 'batch_canceled'
                when payment.expires_at <= clock_timestamp() then 'expired'
                when payment.scheduled_at > now() then 'too_early'
                when payment.created_at < held_before then 'held'
                else 'granted' end
$$;

-- The columns of event, in order. A type of its own, so that payment_event still works when that table gains a column.
create type new_event as (
    subject bigint, place bigint, occurred_at timestamptz, version integer, account_seq integer, type event_type,
    status payment_status, requested payment_action, amount_refunded bigint, amount_refundable bigint, disputed boolean,
    has_reference boolean, bulk boolean, old_metadata json);

-- The event for a version of a payment. Pass it (select transaction_number()) as the place.
create function payment_event(p payment, type text, place bigint, old_metadata json default null) returns new_event
    language sql stable as $$
    select row(p.seq, place, p.updated_at, p.version, p.account_seq, type::event_type, p.status, p.requested,
               p.amount_refunded, p.amount_refundable, p.disputed, p.gateway_reference is not null, p.bulk,
               old_metadata)::new_event
$$;

-- Adds the outbox row of a payment or a refund, or makes it due now, and returns its id. That ends any lease, because
-- the worker that has it may already have read what has now changed. Call it in the order of the ids.
create function make_due(subject bigint, its_kind outbox_kind, account integer, rank integer) returns bigint
    language sql as $$
    insert into outbox (id, kind, flow, priority) values (subject, its_kind, account, rank)
    on conflict (id) do update
    set state = 'waiting', lease = null, due_at = now(), failures = 0, priority = excluded.priority
    returning id
$$;

-- An outbox row's failures after a try. A wait without an error ends the run of failures.
create function failures_after(failures integer, error text) returns integer language sql immutable as $$
    select case when error is null then 0 else failures + 1 end
$$;

-- Requests a second, where 1e9 stands for no limit. After a cut, the rate stays near the one that was safe for a few
-- seconds and then climbs steeply: it has doubled after 6 s, and the cut is forgotten after 30 s.
create function rate_while_up(lane lane) returns float8 language sql stable as $$
    select least(1e9::float8, nullif(lane.rate, 0), case when lane.slowed_at > now() - interval '30 seconds'
        then lane.slowed_to * (1 + (extract(epoch from now() - lane.slowed_at)::float8 / 6) ^ 3) end)
$$;

-- While the gateway is down, the two requests of one row go each second, as a probe.
create function allowed_rate(lane lane) returns float8 language sql stable as $$
    select least(case when lane.down then 2 end, rate_while_up(lane))
$$;

-- How many rows may be queued at once: those of two seconds, and at most 1,000.
create function queue_window(rows_per_second float8) returns integer language sql immutable as $$
    select least(1000, greatest(1, floor(rows_per_second * 2)))::integer
$$;

create function current_gateway_problems() returns setof gateway_problem language sql stable as $$
    select * from gateway_problem where (expires_at < now()) is not true
$$;

-- Whether only an operator can have a refund sent again. One of over half the charge gets one new key without that.
create function waits_for_person(refund refund) returns boolean language sql stable as $$
    select refund.status = 'unknown' and refund.round_closed
       and (refund.round > 0 or 2 * refund.amount <= (select amount_captured from payment where seq = refund.payment_seq))
$$;

-- Rows that together count each payment of a batch once. Pass it the statuses that are not final.
create function batch_parts(account integer, name text, unfinished payment_status[])
    returns table (status payment_status, currency text, failure_code text, payments bigint, amount bigint, since timestamptz)
    language sql stable as $$
    select status, currency, '', 1::bigint, amount, updated_at from payment
    where account_seq = account and batch = name collate "C" and status = any(unfinished)
    union all
    select status, currency, failure_code, 1, amount, ended_at from batch_outcome
    where account_seq = account and batch = name collate "C"
    union all
    select status, currency, failure_code, payments, amount, null from batch_total
    where account_seq = account and batch = name collate "C"
$$;

create function payment_and_refunds(wanted bigint) returns table (seq bigint, id uuid, refund_id text)
    language sql stable as $$
    select seq, id, null from payment where seq = wanted
    union all
    select seq, id, 're_' || replace(id::text, '-', '') from refund where payment_seq = wanted
$$;
