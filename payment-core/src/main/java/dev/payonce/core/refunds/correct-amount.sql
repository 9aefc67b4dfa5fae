-- The refund then counts as found at the gateway, since that amount has moved whatever else is reserved.
with was as (select seq, payment_seq, amount from refund where seq = :seq::bigint and version = :version::int),
corrected as (
    update refund set version = version + 1, updated_at = now(), amount = :amount::bigint,
        gateway_reference = :reference::text, idempotency_key = null, fingerprint = null, api_key_seq = null
    where seq = (select seq from was))
update payment set version = version + 1, updated_at = now(),
    amount_reserved = amount_reserved - (select amount from was), amount_outside = amount_outside + :amount::bigint
where seq = (select payment_seq from was)
