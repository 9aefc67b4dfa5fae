-- Fails a chunk of the unmarked payments whose time has run out.
with altered as (
    update payment set version = version + 1, updated_at = now(), status = 'failed', failure = :failure::json
    where seq = any(array(
        select seq from payment
        where expires_at <= now() and not marked and status in (:EXPIRABLE) and (select is_checked())
        order by expires_at limit :CHUNK for no key update skip locked))
    returning *),
events as (
    insert into event select (payment_event(altered.*, 'payment.failed', (select transaction_number()))).* from altered),
-- A payment that has an intent keeps its outbox row, for a worker to cancel that intent.
finished as (delete from outbox where id = any(array(select seq from altered where gateway_reference is null))),
made_due as (
    insert into outbox (id, kind, flow, priority)
    select seq, 'payment', account_seq, :STATUS_CHECK from altered where gateway_reference is not null order by seq
    on conflict (id) do update
    set state = 'waiting', lease = null, due_at = now(), failures = 0, priority = excluded.priority)
select seq from altered
