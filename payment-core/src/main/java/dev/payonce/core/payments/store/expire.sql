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
finished as (delete from outbox where id = any(array(select seq from altered where gateway_reference is null)))
-- A payment that has an intent keeps its outbox row, for a worker to cancel that intent.
select case when gateway_reference is null then seq else make_due(seq, 'payment', account_seq, :STATUS_CHECK) end
from altered order by seq
