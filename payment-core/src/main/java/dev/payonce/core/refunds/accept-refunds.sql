-- Inserts the refunds whose ids are new, each with its event and its outbox row, and reserves their amounts. One
-- without an idempotency key was found at the gateway. It is counted apart, since it has happened whatever was reserved.
-- Of an erased payment's refund, a reason is stored only if the gateway has yet to be told it.
with given as (
    select unnest(:id::uuid[]) as id, unnest(:payment_seq::bigint[]) as payment_seq, unnest(:amount::bigint[]) as amount,
        unnest(:reason::text[]) as reason, unnest(:gateway_reference::text[]) as gateway_reference,
        unnest(:api_key_seq::int[]) as api_key_seq, unnest(:idempotency_key::text[]) as idempotency_key,
        unnest(:fingerprint::uuid[]) as fingerprint, unnest(:trace::text[]) as trace,
        unnest(:sends_reason::boolean[]) as sends_reason),
created as (
    insert into refund (
        id, payment_seq, amount, reason, gateway_reference, api_key_seq, idempotency_key, fingerprint,
        status, payment_id, account_seq, currency, erased)
    select id, payment_seq, amount, case when sends_reason or not erased then reason end,
        gateway_reference, api_key_seq, idempotency_key, fingerprint,
        case when idempotency_key is null then 'processing' else 'pending' end::payment_status, paid.*
    from given, lateral (
        select id as payment_id, account_seq, currency, erased_at is not null as erased
        from payment where seq = payment_seq limit 1) paid
    order by id
    on conflict do nothing
    returning *),
reserved as (
    update payment set version = version + 1, updated_at = now(), (amount_reserved, amount_outside) =
        (select amount_reserved + coalesce(sum(amount) filter (where idempotency_key is not null), 0),
                amount_outside + coalesce(sum(amount) filter (where idempotency_key is null), 0)
         from created where payment_seq = payment.seq)
    where seq = any(array(select payment_seq from created))),
events as (
    insert into event (place, subject, version, account_seq, occurred_at, status, has_reference, bulk, type)
    select (select transaction_number()), seq, version, account_seq, updated_at, status, gateway_reference is not null, false,
        'refund.created'
    from created),
scheduled as (
    insert into outbox (id, kind, flow, priority, trace)
    select seq, 'refund', account_seq, case when idempotency_key is null then :STATUS_CHECK else :INTERACTIVE end,
        (select trace from given where given.id = created.id)
    from created)
select :COLUMNS from created refund
