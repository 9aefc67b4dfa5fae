with altered as (
    update payment set version = version + 1, updated_at = now(), metadata = :metadata::json where seq = :seq::bigint
    returning *)
insert into event
select (payment_event(altered.*, 'payment.updated', (select transaction_number()), coalesce(:old_metadata::json, '{}'))).*
from altered
