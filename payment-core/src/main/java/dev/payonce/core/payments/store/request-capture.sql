with altered as (
    update payment set version = version + 1, updated_at = now(), requested = 'capture', amount_to_capture = :amount::bigint
    where seq = :seq::bigint
    returning *),
events as (
    insert into event select (payment_event(altered.*, 'payment.updated', (select transaction_number()))).* from altered)
select make_due(seq, 'payment', account_seq, requested_priority(bulk)) from altered
