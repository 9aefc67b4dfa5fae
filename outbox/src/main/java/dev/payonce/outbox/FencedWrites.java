package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static java.util.stream.Collectors.toMap;

import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.GroupCommit;
import dev.payonce.platform.db.GroupCommit.RowLocks;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Lets workers' concurrent writes share one statement, in which each takes effect only if its lease still holds.
 *
 * <p>The statement is a store's own. It reads the writes from {@code $changes}, locks each one's subject and then its
 * outbox row with {@code $wait} after the lock's clause, and gathers those whose {@code lease} is the locked row's in
 * {@code judged}, each with a {@code verdict}. Only those judged {@code 'granted'} are {@code held}, and its other writes
 * depend on {@code held}.
 */
public final class FencedWrites<W extends FencedWrites.Write> implements AutoCloseable {
    // Writes use arrays of keys and no join, because a join that is planned while its table is small scans the table.
    private static final String STATEMENT = """
            with judged as materialized ($judge),
            held as materialized (select * from judged where verdict = 'granted'),
            finished as (delete from outbox where id = any(array(select id from held where finishes))),
            postponed as (
                update outbox set state = 'waiting', lease = null, (due_at, priority, last_error, failures) =
                    (select now() + after, priority, error, case when error is null then 0 else failures + 1 end
                     from held where held.id = outbox.id)
                where id = any(array(select id from held where after is not null))),
            $writes
            select id, lease, verdict from judged
            """;

    public interface Write {
        Lease lease();

        NextStep next();
    }

    private final Database database;
    private final ArrayColumns<W> columns;
    private final String statement;
    private final String skipping;
    private final GroupCommit<W, String> group;

    /** The columns that every write has, for a store to add its own to. */
    public static <W extends Write> ArrayColumns<W> columns() {
        return new ArrayColumns<W>()
                .and("id", "bigint", write -> write.lease().id())
                .and("lease", "bigint", write -> write.lease().token())
                .and("finishes", "boolean", write -> write.next() instanceof NextStep.Finish)
                .and("after", "interval", write -> write.next() instanceof NextStep.Later later ? later.after() : null)
                .and("error", "text", write -> write.next() instanceof NextStep.Later later ? later.error() : null)
                .and(
                        "priority",
                        "smallint",
                        write -> write.next() instanceof NextStep.Later later
                                ? later.priority().rank()
                                : null);
    }

    /** A store's part of the statement: the query that judges, and its writes as further {@code with} items. */
    public record Sql<W>(String name, ArrayColumns<W> columns, String judge, String writes) {}

    /** At most {@code slots} attempts run at once, each with one write at a time. */
    public FencedWrites(Database database, Sql<W> sql, int slots, MeterRegistry meters) {
        String text = STATEMENT
                .replace("$judge", sql.judge())
                .replace("$writes", sql.writes())
                .replace("$changes", sql.columns().unnest("change"));
        this.database = database;
        this.columns = sql.columns();
        this.statement = text.replace("$wait", "");
        this.skipping = text.replace("$wait", "skip locked");
        this.group = new GroupCommit<>(sql.name(), slots, meters, this::writeAll);
    }

    /** The verdict, after the commit. Empty if the lease has passed on, and then nothing is written. */
    public Optional<String> submit(W write) {
        return group.submit(write);
    }

    private List<Optional<String>> writeAll(List<W> writes, RowLocks locks) {
        Map<List<Long>, String> verdicts = database
                .statement(sql -> sql.resultQuery(locks == RowLocks.SKIP ? skipping : statement, columns.of(writes))
                        .coerce(OUTBOX.ID, OUTBOX.LEASE, OUTBOX.LAST_ERROR)
                        .fetch())
                .stream()
                .collect(toMap(row -> List.of(row.value1(), row.value2()), row -> row.value3()));
        return writes.stream()
                .map(write -> Optional.ofNullable(
                        verdicts.get(List.of(write.lease().id(), write.lease().token()))))
                .toList();
    }

    @Override
    public void close() {
        group.close();
    }
}
