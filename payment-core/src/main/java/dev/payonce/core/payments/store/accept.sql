-- Inserts new payments, each with its first event and its outbox row. A payment whose id or unique_key is taken is left out.
with given as (
    select unnest(:id::uuid[]) as id, unnest(:fingerprint::uuid[]) as fingerprint, unnest(:account_seq::int[]) as account_seq,
        unnest(:api_key_seq::int[]) as api_key_seq, unnest(:idempotency_key::text[]) as idempotency_key,
        unnest(:amount::bigint[]) as amount, unnest(:currency::text[]) as currency,
        unnest(:payment_method::text[]) as payment_method, unnest(:customer::text[]) as customer,
        unnest(:description::text[]) as description, unnest(:reference::text[]) as reference, unnest(:batch::text[]) as batch,
        unnest(:unique_key::text[]) as unique_key, unnest(:metadata::json[]) as metadata,
        unnest(:gateway_options::json[]) as gateway_options, unnest(:manual::boolean[]) as manual, unnest(:bulk::boolean[]) as bulk,
        unnest(:scheduled_at::timestamptz[]) as scheduled_at, unnest(:expires_at::timestamptz[]) as expires_at,
        unnest(:expires_in::int[]) as expires_in),
created as (
    insert into payment (
        id, fingerprint, account_seq, api_key_seq, idempotency_key, amount, currency, payment_method, customer,
        description, reference, batch, unique_key, metadata, gateway_options, manual, bulk, scheduled_at, expires_at,
        gateway_reference, marked, status, version)
    select id, fingerprint, account_seq, api_key_seq, idempotency_key, amount, currency, payment_method, customer,
        description, reference, batch, unique_key, metadata, gateway_options, manual, bulk, scheduled_at,
        coalesce(expires_at, now() + expires_in * interval '1 second'),
        -- A payment whose intent was found after a restore starts marked, so it cannot end before that is read.
        intent, intent is not null, case when intent is null then 'pending' else 'processing' end::payment_status,
        case when intent is null then 1 else :VERSIONS_SKIPPED end
    from given left join lateral (
        select intent, (amount, currency) = (given.amount, given.currency) as fits
        from lost_intent where id = given.id limit 1) lost on true
    where fits is not false
    -- Two APIs that insert the same keys then wait for each other in one order.
    order by id
    on conflict do nothing
    returning *),
events as (
    insert into event select (payment_event(created.*, 'payment.created', (select transaction_number()))).* from created),
scheduled as (
    insert into outbox (id, kind, flow, priority, due_at, trace)
    select seq, 'payment', account_seq, requested_priority(bulk), greatest(now(), scheduled_at), (select :traces::jsonb) ->> id::text
    from created)
select id, seq, created_at, gateway_reference from created
