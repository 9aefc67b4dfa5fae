-- Leases those of the outbox rows that are queued, and reads the payments among their subjects. Any copy of a message
-- may try this, and one wins. The cast of the state keeps the planner on the primary key.
with claimed as (
    update outbox set state = 'leased', lease = (select transaction_number()), due_at = now() + :LEASE
    where id = any(array(
        select id from outbox where id = any(:ids::bigint[]) and state::text = 'queued' for update skip locked))
    returning id, lease as token, failures, kind, flow as account, now() as claimed_at)
select claimed.*, found.*
from claimed left join lateral (
    select id as payment_id, amount, currency, payment_method, customer,
        case when bytes <= :SMALL_BYTES then gateway_options end as gateway_options,
        case when bytes > :SMALL_BYTES then bytes else 0 end as unread_bytes, manual, bulk, created_at,
        case when marked then updated_at end as marked_and_unchanged_since, scheduled_at, status, create_round,
        gateway_reference, marked, requested, amount_to_capture, failure,
        send_permission(payment.*, (select pass_gate(:SCHEMA_VERSION)), (select held_before())) as permission
    from payment, lateral (select octet_length(gateway_options::text) as bytes) size
    where seq = claimed.id limit 1) found on true
