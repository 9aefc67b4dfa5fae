-- Every write of a worker to a payment: the mark before a confirm, a retry, the outcome. Each element of the arrays is
-- one ChargeUpdate. It returns a SendPermission for each that passes the fence, and writes only those that are granted.
with change as (
    select unnest(:id::bigint[]) as id, unnest(:token::bigint[]) as token, unnest(:finishes::boolean[]) as finishes,
        unnest(:after::interval[]) as after, unnest(:error::text[]) as error, unnest(:priority::smallint[]) as priority,
        unnest(:was_status::payment_status[]) as was_status, unnest(:was_marked::boolean[]) as was_marked,
        unnest(:was_requested::payment_action[]) as was_requested, unnest(:was_failing::boolean[]) as was_failing,
        unnest(:status::payment_status[]) as status, unnest(:create_round::int[]) as create_round,
        unnest(:intent::text[]) as intent, unnest(:marked::boolean[]) as marked, unnest(:requested::payment_action[]) as requested,
        unnest(:failure::json[]) as failure, unnest(:captured::bigint[]) as captured,
        unnest(:moves_money::boolean[]) as moves_money, unnest(:denies_charge::boolean[]) as denies_charge,
        unnest(:alters::boolean[]) as alters, unnest(:has_event::boolean[]) as has_event),
-- The fence: the outbox row must still have the lease's token. Locking the payment and then that row shows their newest
-- versions. The payment is compared too, because the snapshot of a claim can miss the last write before it.
judged as materialized (
    select change.*,
        case when moves_money then send_permission(payment.*, (select pass_gate(:SCHEMA_VERSION)), (select held_before()))
             when denies_charge and not (select is_checked()) then 'paused'
             when change.status = 'authorized' and alters and change.failure is null and change.requested is null
                  and batch_is_canceled(payment.account_seq, payment.batch, payment.created_at) then 'batch_canceled'
             else 'granted' end as verdict
    from change,
        lateral (select * from payment where seq = change.id for no key update :SKIP_LOCKED_IN_GROUP) payment,
        lateral (select lease from outbox where id = payment.seq for update :SKIP_LOCKED_IN_GROUP) work
    where work.lease = change.token
      and (payment.status, payment.marked, payment.failure is not null) = (was_status, was_marked, was_failing)
      and payment.requested is not distinct from was_requested
      and (payment.gateway_reference is null or payment.gateway_reference = change.intent)),
granted as materialized (select * from judged where verdict = 'granted'),
-- The writes use arrays of keys and no join, because a join that is planned while its table is small scans the table.
finished as (delete from outbox where id = any(array(select id from granted where finishes))),
postponed as (
    update outbox set state = 'waiting', lease = null, (due_at, priority, last_error, failures) =
        (select now() + after, priority, error, failures_after(failures, error) from granted where granted.id = outbox.id)
    where id = any(array(select id from granted where after is not null))),
altered as (
    update payment set version = version + 1, updated_at = now(),
        (status, create_round, gateway_reference, marked, requested, failure, amount_captured, succeeded_at) =
        (select status, create_round, intent, marked, requested,
                case when erased_at is null then failure else without_message(failure) end,
                captured, case when status = 'succeeded' then now() end
         from granted where granted.id = payment.seq)
    where seq = any(array(select id from granted where alters))
    returning *),
events as (
    insert into event select (payment_event(altered.*, 'payment.' || status, (select transaction_number()))).*
    from altered where seq = any(array(select id from granted where has_event)))
select id, token, verdict from judged
