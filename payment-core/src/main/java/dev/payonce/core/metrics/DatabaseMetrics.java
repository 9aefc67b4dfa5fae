package dev.payonce.core.metrics;

import static java.util.stream.Collectors.joining;

import dev.payonce.core.refunds.RefundResends;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.outbox.GatewayProblems;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Pace;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.telemetry.CachedGauges.Series;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The gauges that only the database knows. Each query gives rows of a name, tags and a value, and gives a zero rather
 * than no row. None reads a payment that has finished, and only the counts of due rows and open findings can grow.
 */
public record DatabaseMetrics(Database database) {
    private static final String BACKLOG = """
            select gauge.name, array['lane', lane.name::text, 'priority', label], gauge.value
            from lane, (values (0, 'look'), (1, 'interactive'), (2, 'bulk')) priorities(rank, label),
                lateral (
                    select count(*) as rows, extract(epoch from now() - min(due_at)) as age from outbox
                    where outbox.lane = lane.name and state = 'waiting' and priority = rank and due_at <= now()) due,
                lateral (values ('payonce.backlog.due', rows), ('payonce.backlog.oldest.seconds', age)) gauge(name, value)
            union all
            select gauge.name, array['lane', lane.name::text], gauge.value
            from lane,
                lateral (
                    select count(*) filter (where state = 'queued') as queued,
                           count(*) filter (where state = 'leased') as leased
                    from outbox where outbox.lane = lane.name and state in ('queued', 'leased')) in_flight,
                lateral (
                    select count(*) as retrying, count(*) filter (where failures >= %d) as failing
                    from outbox where outbox.lane = lane.name and failures > 0) troubled,
                lateral (values ('payonce.backlog.queued', queued), ('payonce.backlog.leased', leased),
                                ('payonce.backlog.retrying', retrying), ('payonce.backlog.failing', failing)) gauge(name, value)
            """.formatted(Lease.KEEPS_FAILING_FROM);

    // "offset 0" keeps each lateral a lookup by key, whatever the tables held when the plan was made.
    private static final String UNKNOWNS = """
            with unknowns(kind, rows, since) as (
                select 'payment', count(*), min(updated_at) from account, lateral (
                    select updated_at from payment where account_seq = account.seq and status = 'unknown' offset 0) found
                union all
                select 'refund', count(*), min(updated_at) from outbox, lateral (
                    select updated_at from refund where seq = outbox.id and status = 'unknown' offset 0) found
                where lane = 'payments' and failures > 0 and kind = 'refund')
            select name, array['kind', kind], value from unknowns, lateral (values
                ('payonce.unknown', rows), ('payonce.unknown.oldest.seconds', extract(epoch from now() - since))) gauge(name, value)
            union all
            select 'payonce.refunds.awaiting.operator', '{}', count(*) from outbox, lateral (
                select from refund where seq = outbox.id and %s and marked_at < now() - 1.1 * interval '%s' offset 0) found
            where lane = 'payments' and failures > 0 and kind = 'refund'
            """.formatted(RefundResends.POSSIBLE, RefundStore.QUIET_TIME);

    private static final String GATEWAY = """
            select gauge.* from lane, (select array(select kind from %s problem) as kinds) problems, lateral (values
                ('payonce.gateway.down', '{}'::text[], (down or kinds && '{key,queue}')::int::float8),
                ('payonce.gateway.list.forbidden', '{}', ('events' = any(kinds))::int),
                ('payonce.restore.checking', '{}', (not is_checked())::int),
                ('payonce.restore.held', '{}', (held_before() is not null)::int),
                ('payonce.gateway.paused', '{priority,interactive}', paused::int),
                ('payonce.gateway.paused', '{priority,bulk}', (paused or bulk_paused)::int),
                ('payonce.gateway.rate', '{}', nullif(%s, 1e9))) gauge
            where name = 'payments'
            """.formatted(GatewayProblems.CURRENT, Pace.RATE);

    private static final String RECONCILIATIONS = """
            with open as materialized (select kind, gateway_reference from finding where resolved_at is null order by seq)
            select 'payonce.reconciliation.findings', array['kind', each::text],
                (select count(distinct gateway_reference) from open where kind = each)
            from unnest(enum_range(null::finding_kind)) each
            union all
            select 'payonce.reconciliation.lag.seconds', '{}', extract(epoch from now() - coalesce(
                (select range_to from reconciliation where hourly and status = 'finished' order by created_at desc limit 1),
                (select created_at from account order by seq limit 1)))
            """;

    private static final String POSTGRES = """
            select name, '{}'::text[], value from (values
                ('payonce.postgres.connections', (select sum(numbackends)::float8 from pg_stat_database)),
                ('payonce.postgres.connections.limit', current_setting('max_connections')::int),
                ('payonce.postgres.lock.waits', (select count(*) from pg_locks where not granted)),
                ('payonce.postgres.deadlocks', (select deadlocks from pg_stat_database where datname = current_database())),
                ('payonce.postgres.longest.transaction.seconds', (
                    select extract(epoch from now() - min(xact_start)) from pg_stat_activity
                    where backend_type = 'client backend'))) gauge(name, value)
            """;

    private static final String ALL = Stream.of(BACKLOG, UNKNOWNS, GATEWAY, RECONCILIATIONS, POSTGRES)
            .map("select name, tags, coalesce(value, 0)::float8 from (%s) part(name, tags, value)"::formatted)
            .collect(joining(" union all "));

    /** In one statement. */
    public Map<Series, Double> read() {
        return database.statement(sql -> sql.resultQuery(ALL)
                .fetchMap(
                        row -> Series.of(row.get(0, String.class), row.get(1, String[].class)),
                        row -> row.get(2, Double.class)));
    }
}
