-- Cancels those of the payments that are not marked. For an authorization, or a marked payment that a restore holds, it
-- only records the request, since money may yet move. "is true" keeps the planner on the primary key.
with altered as (
    update payment
    set version = version + 1, updated_at = now(), requested = 'cancel', status = case when marked then status else 'canceled' end
    where seq = any(:seqs::bigint[])
      and (requested is null and (select is_checked()) and status in (:CANCELABLE)
           and (status = 'authorized' or not marked or created_at < (select held_before()))) is true
    returning *),
events as (
    insert into event select (payment_event(altered.*, type, (select transaction_number()))).*
    from altered, lateral (select case when marked then 'payment.updated' else 'payment.canceled' end as type) chosen),
finished as (delete from outbox where id = any(array(select seq from altered where gateway_reference is null)))
-- A payment that has an intent keeps its outbox row, for a worker to cancel that intent.
select case when gateway_reference is null then seq else make_due(seq, 'payment', account_seq, :STATUS_CHECK) end
from altered order by seq
