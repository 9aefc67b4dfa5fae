with altered as (
    update payment set version = version + 1, updated_at = now(), requested = 'capture', amount_to_capture = :amount::bigint
    where seq = :seq::bigint
    returning *),
events as (
    insert into event select (payment_event(altered.*, 'payment.updated', (select transaction_number()))).* from altered)
insert into outbox (id, kind, flow, priority)
select seq, 'payment', account_seq, requested_priority(bulk) from altered
on conflict (id) do update
set state = 'waiting', lease = null, due_at = now(), failures = 0, priority = excluded.priority
