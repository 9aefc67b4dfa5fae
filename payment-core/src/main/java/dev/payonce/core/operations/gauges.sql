-- One row for each gauge, with a zero where there is nothing to measure. Nothing here reads a finished payment.
-- "offset 0" keeps a subquery a lookup by key, whatever the tables contained when the plan was made.
with unknowns(kind, rows, since) as (
    select 'payment', count(*), min(updated_at) from account, lateral (
        select updated_at from payment where account_seq = account.seq and status = 'unknown' offset 0) found
    union all
    select 'refund', count(*), min(updated_at) from outbox, lateral (
        select updated_at from refund where seq = outbox.id and status = 'unknown' offset 0) found
    where lane = 'payments' and failures > 0 and kind = 'refund'),
open_findings as materialized (select kind, gateway_reference from finding where resolved_at is null order by seq),
gauges(name, tags, value) as (
    select gauge.name, array['lane', lane.name::text, 'priority', label], gauge.value::float8
    from lane, (values (:STATUS_CHECK, 'look'), (:INTERACTIVE, 'interactive'), (:BULK, 'bulk')) priorities(rank, label),
        lateral (
            select count(*) as rows, extract(epoch from now() - min(due_at)) as age from outbox
            where outbox.lane = lane.name and state = 'waiting' and priority = rank and due_at <= now()) due,
        lateral (values ('payonce.backlog.due', rows), ('payonce.backlog.oldest.seconds', age)) gauge(name, value)
    union all
    select gauge.name, array['lane', lane.name::text], gauge.value
    from lane,
        lateral (
            select count(*) filter (where state = 'queued') as queued, count(*) filter (where state = 'leased') as leased
            from outbox where outbox.lane = lane.name and state in ('queued', 'leased')) in_flight,
        lateral (
            select count(*) as retrying, count(*) filter (where failures >= :KEEPS_FAILING_FROM) as failing
            from outbox where outbox.lane = lane.name and failures > 0) retried,
        lateral (values ('payonce.backlog.queued', queued), ('payonce.backlog.leased', leased),
                        ('payonce.backlog.retrying', retrying), ('payonce.backlog.failing', failing)) gauge(name, value)
    union all
    select name, array['kind', kind], value from unknowns, lateral (values
        ('payonce.unknown', rows), ('payonce.unknown.oldest.seconds', extract(epoch from now() - since))) gauge(name, value)
    union all
    select 'payonce.refunds.awaiting.operator', '{}', count(*) from outbox, lateral (
        select from refund where seq = outbox.id and waits_for_person(refund.*) and marked_at < now() - 1.1 * :QUIET_TIME offset 0) found
    where lane = 'payments' and failures > 0 and kind = 'refund'
    union all
    select gauge.* from lane, (select array(select kind from current_gateway_problems()) as kinds) problems, lateral (values
        ('payonce.gateway.down', '{}'::text[], (down or kinds && '{key,queue}')::int::float8),
        ('payonce.gateway.list.forbidden', '{}', ('events' = any(kinds))::int),
        ('payonce.restore.checking', '{}', (not is_checked())::int),
        ('payonce.restore.held', '{}', (held_before() is not null)::int),
        ('payonce.gateway.paused', '{priority,interactive}', paused::int),
        ('payonce.gateway.paused', '{priority,bulk}', (paused or bulk_paused)::int),
        ('payonce.gateway.rate', '{}', nullif(allowed_rate(lane.*), 1e9))) gauge
    where name = 'payments'
    union all
    select 'payonce.reconciliation.findings', array['kind', each::text],
        (select count(distinct gateway_reference) from open_findings where kind = each)
    from unnest(enum_range(null::finding_kind)) each
    union all
    values
        ('payonce.reconciliation.lag.seconds', '{}'::text[], extract(epoch from now() - coalesce(
            (select range_to from reconciliation where hourly and status = 'finished' order by created_at desc limit 1),
            (select created_at from account order by seq limit 1)))),
        ('payonce.postgres.connections', '{}', (select sum(numbackends) from pg_stat_database)),
        ('payonce.postgres.connections.limit', '{}', current_setting('max_connections')::int),
        ('payonce.postgres.lock.waits', '{}', (select count(*) from pg_locks where not granted)),
        ('payonce.postgres.deadlocks', '{}', (select deadlocks from pg_stat_database where datname = current_database())),
        ('payonce.postgres.longest.transaction.seconds', '{}', (
            select extract(epoch from now() - min(xact_start)) from pg_stat_activity where backend_type = 'client backend')))
select name, tags, coalesce(value, 0) as value from gauges
