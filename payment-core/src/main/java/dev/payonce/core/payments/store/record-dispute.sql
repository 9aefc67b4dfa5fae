with altered as (
    update payment set version = version + 1, updated_at = now(), disputed = true where seq = :seq::bigint and not disputed
    returning *)
insert into event select (payment_event(altered.*, 'payment.disputed', (select transaction_number()))).* from altered
