-- Every write of a worker to a refund: the mark before a send, a retry, the outcome. It has the shape of write-charges.sql.
with change as (
    select unnest(:id::bigint[]) as id, unnest(:token::bigint[]) as token, unnest(:finishes::boolean[]) as finishes,
        unnest(:after::interval[]) as after, unnest(:error::text[]) as error, unnest(:priority::smallint[]) as priority,
        unnest(:payment_seq::bigint[]) as payment_seq, unnest(:was_version::int[]) as was_version,
        unnest(:was_status::payment_status[]) as was_status, unnest(:status::payment_status[]) as status,
        unnest(:round::int[]) as round, unnest(:marked::boolean[]) as marked, unnest(:closed::boolean[]) as closed,
        unnest(:late::boolean[]) as late, unnest(:reference::text[]) as reference, unnest(:failure::json[]) as failure,
        unnest(:sends::boolean[]) as sends, unnest(:denies_refund::boolean[]) as denies_refund, unnest(:alters::boolean[]) as alters),
-- The fence. Each subquery names the one before it, so the locks are taken in the order payment, refund, outbox.
judged as materialized (
    select change.*, refund.amount, refund.outside,
        case when denies_refund and not (select is_checked()) then 'paused'
             when not sends then 'granted'
             when (select pass_gate(:SCHEMA_VERSION)) <= :INTERACTIVE then 'paused'
             when change.round = refund.round and refund.round_began_at <= now() - :ROUND then 'expired'
             else 'granted' end as verdict
    from change,
        lateral (select seq from payment where seq = change.payment_seq for no key update :SKIP_LOCKED_IN_GROUP) payment,
        lateral (select seq, version, amount, round, round_began_at, idempotency_key is null as outside from refund
                 where seq = change.id and payment.seq is not null for no key update :SKIP_LOCKED_IN_GROUP) refund,
        lateral (select lease from outbox where id = refund.seq for update :SKIP_LOCKED_IN_GROUP) work
    where work.lease = change.token and refund.version = change.was_version),
granted as materialized (select * from judged where verdict = 'granted'),
finished as (delete from outbox where id = any(array(select id from granted where finishes))),
postponed as (
    update outbox set state = 'waiting', lease = null, (due_at, priority, last_error, failures) =
        (select now() + after, priority, error, failures_after(failures, error) from granted where granted.id = outbox.id)
    where id = any(array(select id from granted where after is not null))),
altered as (
    update refund set version = version + 1, updated_at = now(),
        (status, round, round_closed, may_complete_late, gateway_reference, failure, reason, marked_at, round_began_at) =
        (select status, round, closed, late, reference, case when erased then without_message(failure) else failure end,
                case when not erased or may_be_sent(status, reference) then reason end,
                case when sends then now() when marked then marked_at end,
                case when marked then coalesce(case when granted.round = refund.round then round_began_at end, now()) end
         from granted where granted.id = refund.seq)
    where seq = any(array(select id from granted where alters))
    returning *),
events as (
    insert into event (place, subject, version, account_seq, occurred_at, status, has_reference, bulk, type)
    select (select transaction_number()), seq, version, account_seq, updated_at, status, gateway_reference is not null, false,
        ('refund.' || status)::event_type
    from altered where status <> 'processing' and seq = any(array(select id from granted where status <> was_status))),
ended as materialized (select * from granted where status <> was_status and status not in (:UNFINISHED)),
totals as (
    update payment set version = version + 1, updated_at = now(), (amount_refunded, amount_reserved, amount_outside) =
        (select amount_refunded + coalesce(sum(amount) filter (where status = 'succeeded'), 0)
                                - coalesce(sum(amount) filter (where was_status = 'succeeded'), 0),
                amount_reserved - coalesce(sum(amount) filter (where status = 'failed' and not outside), 0),
                amount_outside - coalesce(sum(amount) filter (where status = 'failed' and outside), 0)
         from ended where ended.payment_seq = payment.seq)
    where seq = any(array(select payment_seq from ended))
    returning *),
payment_events as (
    insert into event select (payment_event(totals.*, 'payment.updated', (select transaction_number()))).* from totals)
select id, token, verdict from judged
