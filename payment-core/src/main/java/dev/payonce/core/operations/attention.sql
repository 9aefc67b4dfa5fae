-- The oldest items of each kind, each with the size of its kind. "offset 0" keeps a subquery on its partial index.
with items(kind, id, payment_id, since, failures, next_try_at, reason, finding, gateway_reference, resendable, work) as (
    -- An unknown outcome always comes from a failed try, so the outbox rows that have failures include them all.
    select case when old_unknown then 'unknown' else 'failing' end, id, payment_id, since,
        failures, due_at, last_error, null, null, resendable, work.seq
    from (select id as seq, failures, due_at, last_error from outbox where lane = 'payments' and failures > 0 offset 0) work,
        lateral (
            select 'pay_' || replace(id::text, '-', ''), 'pay_' || replace(id::text, '-', ''), updated_at, status::text, false
            from payment where seq = work.seq
            union all
            select 're_' || replace(id::text, '-', ''), 'pay_' || replace(payment_id::text, '-', ''),
                updated_at, status::text, waits_for_person(refund.*)
            from refund where seq = work.seq
            union all
            select id, null, created_at, status::text, false from reconciliation where seq = work.seq
            limit 1) subject(id, payment_id, since, status, resendable),
        lateral (select resendable or (status = 'unknown' and since < now() - interval '5 minutes') as old_unknown) judged
    where old_unknown or failures >= :KEEPS_FAILING_FROM
    union all
    -- Reconciliations that overlap find the same difference, which is shown once.
    (select distinct on (kind, gateway_reference)
        'finding', 'fnd_' || seq, payment_id, found_at, null::int, null::timestamptz, detail, kind::text, gateway_reference, false, null::bigint
    from (select * from finding where resolved_at is null order by seq offset 0) open
    order by kind, gateway_reference, seq)
    union all
    select 'endpoint', id, null, coalesce(disabled_at, failing_since), failed_tries::int, case when disabled_at is null then next_try_at end,
        -- The URL without its password, as WebhookUrl.masked shows it.
        concat(regexp_replace(url, '^([^/]*//)[^/?#]*@', '\1***@'), ' of ', (select name from account where seq = account_seq), ': ',
            case when disabled_at is null then error else 'disabled, because it answered 410' end),
        null, null, false, null
    from endpoint, lateral (
        select min(next_try_at) as next_try_at,
            (array_remove(array_agg(error order by seq desc), null))[1] as error
        from (select * from delivery where endpoint_seq = endpoint.seq order by seq desc limit :FAILED_DELIVERIES) latest) tries
    where secret is not null and not disabled_by_client and (disabled_at is not null or failed_tries >= :FAILED_DELIVERIES)
    union all
    select 'restore', id, null, detected_at, null, null,
        format('%s Commits since %s UTC are lost. %s', reason, to_char(timezone('UTC', lost_from), 'YYYY-MM-DD HH24":"MI":"SS'),
            case when status = 'repairing' then 'It is being repaired.'
                 else format('Intents adopted: %s. Payments held: %s.', adopted, held) end),
        null, null, false, null
    from restore where status <> 'released'
    union all
    select 'gateway', id, null, since, null, null, reason, null, null, false, null from (
        select kind::text, since, reason from current_gateway_problems() where kind in ('events', 'tag')
        union all
        select * from current_delays() where cause <> 'check' or since < now() - interval '1 minute') problems(id, since, reason))
select kind, id, payment_id, coalesce(case when kind = 'failing' then failing_since(work, failures) end, since) as since,
    failures, next_try_at, reason, finding, gateway_reference, resendable, total, rank
from (
    select *, count(*) over (partition by kind) as total, row_number() over (partition by kind order by since, id) as rank
    from items) ranked
where rank <= :MAX_ITEMS order by rank
