-- Enough finished work that the planner would rather not read it, and a little that is unfinished.
insert into account (name) select 'shop ' || n from generate_series(1, 5) n;
insert into api_key (account_seq, secret_hash) select seq, sha256(id::bytea) from account;

insert into payment (
    created_at, id, fingerprint, account_seq, api_key_seq, amount, currency, idempotency_key, payment_method, bulk, manual,
    customer, reference, batch, unique_key, expires_at, status, marked, gateway_reference, succeeded_at, failure)
select at, gen_random_uuid(), gen_random_uuid(), 1 + n % 5, 1 + n % 5, 1000, 'USD', 'key-' || n, 'pm_card_visa', n % 2 = 0, false,
    'cus_' || n % 3000, 'order-' || n, 'run-' || n / 500, 'invoice-' || n, at + interval '1 day', status,
    status <> 'pending', case when status <> 'pending' then 'pi_' || n end,
    case when status = 'succeeded' then at end, case when status = 'failed' then '{"code": "card_declined"}'::json end
from generate_series(1, 10000) n, lateral (
    select now() - n * interval '1 minute' as at,
        case when n <= 100 then (enum_range(null::payment_status))[1 + n % 4]
             when n % 20 = 0 then 'failed' when n % 50 = 1 then 'canceled' else 'succeeded' end as status) made;

insert into refund (payment_seq, created_at, id, payment_id, account_seq, amount, status, currency, gateway_reference)
select seq, created_at, gen_random_uuid(), id, account_seq, 100, 'succeeded', currency, 're_' || seq
from payment where status = 'succeeded' and seq % 4 = 0;

insert into event (subject, place, occurred_at, version, account_seq, type, status, has_reference, bulk)
select seq, 2 * seq + step, created_at, step, account_seq, 'payment.updated', status, true, bulk
from payment, generate_series(1, 2) step;

insert into outbox (id, kind, flow, priority) select seq, 'payment', account_seq, 1 from payment order by created_at desc limit 100;

insert into batch_total (payments, amount, account_seq, status, batch, currency, failure_code)
select count(*), sum(amount), account_seq, status, batch, currency, '' from payment group by 3, 4, 5, 6;

insert into endpoint (account_seq, api_key_seq, url, secret) select seq, seq, 'https://example.com', 'secret' from account;
insert into delivery (endpoint_seq, attempt, duration_ms, event_type, event_id)
select 1 + n % 5, 1, 10, 'payment.succeeded', 'evt_' || md5(n::text) || md5(n::text) from generate_series(1, 3000) n;
insert into deferred_delivery select occurred_at, subject, version, account_seq from event where subject % 4 = 0;

insert into failed_try (subject, next_try_at, error) select seq, now(), 'timeout' from payment where seq % 4 = 0;
insert into lost_intent (id, intent, amount, currency, offered) select id, 'pi_' || seq, amount, currency, true from payment where seq % 4 = 0;

insert into reconciliation (range_from, range_to, repair, hourly, status, created_at)
select at - interval '1 hour', at, false, true, 'finished', at from generate_series(now() - interval '100 days', now(), '1 hour') at;
insert into finding (reconciliation_seq, kind, gateway_reference, detail, resolved_at)
select seq, 'status_differs', 'pi_' || seq, '', now() from reconciliation;

analyze;
