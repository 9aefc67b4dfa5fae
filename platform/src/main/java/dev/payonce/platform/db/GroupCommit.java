package dev.payonce.platform.db;

import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jooq.exception.DataAccessException;

/**
 * Lets concurrent callers share one statement and one commit. It never waits for a group to fill: each group is
 * whatever queued while the one before it ran, so a lone caller is not delayed.
 */
public final class GroupCommit<I, O> implements AutoCloseable {
    private static final int MAX_GROUP = 256;

    /** Longer than the role's lock timeout, so that callers queued behind a group that waits for a lock do not time out. */
    private static final Duration MAX_QUEUE_TIME = Duration.ofSeconds(3);

    /** The pool times out only reads. An interrupt also ends a write that is stuck on a silent connection. */
    private static final Duration MAX_RUN_TIME = Duration.ofSeconds(15);

    /** Classes of SQLSTATE: connection lost, read-only, out of resources, timed out or shut down. */
    private static final Set<String> OUTAGES = Set.of("08", "25", "53", "57");

    /** One statement over many items. Running it twice for an item must be harmless. */
    public interface Statement<I, O> {
        /** One result for each item, in order; empty where the statement did not take the item. */
        List<Optional<O>> run(List<I> items, RowLocks locks);
    }

    /** What a statement does about a row that somebody else has locked. */
    public enum RowLocks {
        SKIP,
        WAIT
    }

    private record Waiter<I, O>(I item, CompletableFuture<Optional<O>> result) {}

    private final Statement<I, O> statement;
    private final BlockingQueue<Waiter<I, O>> queue;
    private final DistributionSummary sizes;
    private final Thread committer;

    public GroupCommit(String name, int maxQueued, MeterRegistry meters, Statement<I, O> statement) {
        this.statement = statement;
        this.queue = new ArrayBlockingQueue<>(maxQueued);
        this.sizes = meters.summary("payonce.group.size", "statement", name);
        this.committer = Thread.ofVirtual().name("commit-" + name).start(this::commitGroups);
    }

    /** Returns after the commit. Empty if the statement would not take the item even alone. */
    public Optional<O> submit(I item) {
        Waiter<I, O> waiter = new Waiter<>(item, new CompletableFuture<>());
        if (!queue.offer(waiter)) {
            throw new OverloadedException("Too many writes are waiting for the database.");
        }
        // An item that its group did not take runs alone, so that a bad or locked one delays only its own caller.
        return await(waiter)
                .or(() -> statement.run(List.of(item), RowLocks.WAIT).getFirst());
    }

    private Optional<O> await(Waiter<I, O> waiter) {
        try {
            try {
                return waiter.result().get(MAX_QUEUE_TIME.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                if (queue.remove(waiter)) {
                    throw new OverloadedException(
                            "A write waited " + MAX_QUEUE_TIME.toSeconds() + " s for the database.");
                }
                // Its group is running. Leaving now would waste the commit.
                return waiter.result().get();
            }
        } catch (ExecutionException e) {
            if (e.getCause() instanceof DataAccessException failure && isOutage(failure)) {
                throw failure;
            }
            return Optional.empty();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new OverloadedException("The service is stopping.");
        }
    }

    /** No item is to blame for an outage, and running each alone would only add to it. */
    private static boolean isOutage(DataAccessException failure) {
        return failure.getCause(SQLTransientConnectionException.class) != null
                || OUTAGES.contains(failure.sqlState().substring(0, 2));
    }

    private void commitGroups() {
        try {
            while (true) {
                List<Waiter<I, O>> group = new ArrayList<>(List.of(queue.take()));
                queue.drainTo(group, MAX_GROUP - 1);
                Thread running = Thread.startVirtualThread(() -> commit(group));
                if (!running.join(MAX_RUN_TIME)) {
                    running.interrupt();
                }
            }
        } catch (InterruptedException closed) {
            // Callers that are still queued time out.
        }
    }

    private void commit(List<Waiter<I, O>> group) {
        sizes.record(group.size());
        try {
            List<Optional<O>> results =
                    statement.run(group.stream().map(Waiter::item).toList(), RowLocks.SKIP);
            for (int i = 0; i < group.size(); i++) {
                group.get(i).result().complete(results.get(i));
            }
        } catch (RuntimeException e) {
            group.forEach(waiter -> waiter.result().completeExceptionally(e));
        }
    }

    @Override
    public void close() {
        committer.interrupt();
    }
}
