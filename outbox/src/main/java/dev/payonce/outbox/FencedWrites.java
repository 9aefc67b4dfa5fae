package dev.payonce.outbox;

import static java.util.stream.Collectors.toMap;

import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.GroupCommit;
import dev.payonce.platform.db.GroupCommit.RowLocks;
import dev.payonce.platform.db.SqlFile;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/**
 * Lets workers' concurrent writes share one statement, in which each takes effect only if its lease is still valid.
 *
 * <p>The statement is a store's own file. It takes {@link #columns()} and the store's further arrays, locks each
 * subject and then its outbox row, and returns a {@link Verdict} for each write that has passed the fence.
 */
public final class FencedWrites<W extends FencedWrites.Write> implements AutoCloseable {
    public interface Write {
        Lease lease();

        NextStep next();
    }

    public record Verdict(long id, long token, String verdict) {}

    /** A file in its two forms: a group skips the rows that are locked, and a write that runs alone waits for them. */
    public record Statement(SqlFile<Verdict> skipping, SqlFile<Verdict> waiting) {
        public static Statement load(Class<?> beside, String file, Map<String, ?> constants) {
            Function<RowLocks, SqlFile<Verdict>> form = locks -> SqlFile.load(
                    beside,
                    file,
                    Verdict.class,
                    Outbox.SQL_CONSTANTS,
                    constants,
                    Map.of("SKIP_LOCKED_IN_GROUP", locks));
            return new Statement(form.apply(RowLocks.SKIP), form.apply(RowLocks.WAIT));
        }
    }

    private final GroupCommit<W, String> group;

    /** The arrays that every such statement takes. */
    public static <W extends Write> ArrayColumns<W> columns() {
        return new ArrayColumns<W>()
                .and("id", write -> write.lease().id())
                .and("token", write -> write.lease().token())
                .and("finishes", write -> write.next() instanceof NextStep.Finish)
                .and("after", write -> write.next() instanceof NextStep.Later later ? later.after() : null)
                .and("error", write -> write.next() instanceof NextStep.Later later ? later.error() : null)
                .and(
                        "priority",
                        write -> write.next() instanceof NextStep.Later later
                                ? later.priority().rank()
                                : null);
    }

    /** At most {@code slots} attempts run at once, each with one write at a time. */
    public FencedWrites(
            String name,
            Statement statement,
            ArrayColumns<W> columns,
            Database database,
            int slots,
            MeterRegistry meters) {
        this.group = new GroupCommit<>(name, slots, meters, (writes, locks) -> {
            SqlFile<Verdict> form = locks == RowLocks.SKIP ? statement.skipping() : statement.waiting();
            Map<List<Long>, String> verdicts = database.statement(form.with(columns, writes)::fetch).stream()
                    .collect(toMap(row -> List.of(row.id(), row.token()), Verdict::verdict));
            return writes.stream()
                    .map(Write::lease)
                    .map(lease -> Optional.ofNullable(verdicts.get(List.of(lease.id(), lease.token()))))
                    .toList();
        });
    }

    /** The verdict, after the commit. Empty if the lease is no longer valid, and then nothing is written. */
    public Optional<String> submit(W write) {
        return group.submit(write);
    }

    @Override
    public void close() {
        group.close();
    }
}
