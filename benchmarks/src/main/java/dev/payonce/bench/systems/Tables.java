package dev.payonce.bench.systems;

import dev.payonce.bench.host.BenchException;
import dev.payonce.dev.parts.Database;
import dev.payonce.rig.Sql;
import java.time.Duration;
import java.util.List;

/** One system's database, as its owner sees it. */
public final class Tables implements AutoCloseable {
    private final Sql sql;
    private final String workTable;

    Tables(Database database, String workTable) {
        this.workTable = workTable;
        // A polled query is planned each time, because the tables go from empty to large and back.
        sql = new Sql(database.ownerUrl() + "?prepareThreshold=0");
        // Emptying the tables can deadlock with a service's timed jobs. They run again, so they should be the victims.
        execute("set deadlock_timeout = '1min'");
    }

    public long unfinished() {
        return number("select count(*) from " + workTable);
    }

    /** Of the account that the load pays from. */
    long withoutOutcome() {
        return number("select count(*) from payment where account_seq = 1 and status in ('pending', 'processing')");
    }

    /** Positive while a payment of the batch has no outcome. It falls as they finish in order, and takes no count. */
    public long unfinished(String batch) {
        return number("""
                select coalesce(ceil(max(extract(epoch from '2200-01-01' - oldest) * 1000)), 0)::bigint
                from account, unnest('{pending,processing,unknown}'::payment_status[]) wanted, lateral (
                    select min(created_at) as oldest from payment
                    where account_seq = account.seq and batch = '%s' and status = wanted) run
                """.formatted(batch));
    }

    public long number(String query) {
        return Long.parseLong(text(query));
    }

    public double outboxMegabytes() {
        return number("select pg_total_relation_size('outbox')") / 0x1p20;
    }

    long commits() {
        return number("select xact_commit from pg_stat_database where datname = current_database()");
    }

    /** Of the whole server, on which only one system runs at a time. */
    long walBytes() {
        return number("select pg_current_wal_insert_lsn() - '0/0'");
    }

    public String describe() {
        return "PostgreSQL %s with fsync %s".formatted(text("show server_version"), text("show fsync"));
    }

    public void forgetStatements() {
        execute("select pg_stat_statements_reset()");
    }

    /** Since they were last forgotten: the calls, milliseconds and text of each, a line apiece. */
    String costliestStatements() {
        return text("""
         select coalesce(string_agg(line, chr(10)), '') from (
             select format('%8s %8s  %s', calls, round(total_exec_time), left(regexp_replace(query, '\\s+', ' ', 'g'), 160))
             from pg_stat_statements
             where dbid = (select oid from pg_database where datname = current_database())
             order by total_exec_time desc limit 10) costliest (line)
         """);
    }

    /** The checkpoint keeps the next one out of the measurement that follows. */
    public void empty() {
        // The table gets a new file, which a worker would otherwise take for a restore.
        execute("""
                truncate payment, refund, event, delivery, batch_cancel, batch_outcome, batch_total, %s;
                update lane set checked_incarnation = incarnation()
                """.formatted(workTable));
        beginFeed();
        forgetStatements();
        execute("checkpoint");
    }

    /**
     * The first transaction of an incarnation that writes an event makes all others wait for its commit. In a rival
     * that is still loading classes, that takes longer than the services' lock timeout.
     */
    void beginFeed() {
        execute("select feed_shift()");
    }

    /** Makes each statement that inserts payments take this much longer. */
    public void slowInserts(Duration delay) {
        execute("""
                create function stall() returns trigger language plpgsql
                  as $$ begin perform pg_sleep_for('%s'); return null; end $$;
                create trigger stall before insert on payment execute function stall()
                """.formatted(delay));
    }

    public void restoreInserts() {
        execute("drop function stall cascade");
    }

    public void execute(String statement) {
        column(statement);
    }

    public String text(String query) {
        return column(query).getFirst();
    }

    public List<String> column(String query) {
        try {
            return sql.run(query).stream().map(String::valueOf).toList();
        } catch (IllegalStateException e) {
            throw new BenchException("PostgreSQL failed: " + e.getMessage());
        }
    }

    @Override
    public void close() {
        sql.close();
    }
}
