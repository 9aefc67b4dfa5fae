package dev.payonce.outbox;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.GroupCommit;
import dev.payonce.platform.db.SqlFile;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jooq.exception.DataAccessException;

/**
 * Holds the gateway's rate at the moment of each call, for all workers together. The relay admits rows at that rate, but
 * a stall of a worker, the queue or the gateway lets them pile up and then call at once. Each kind of call gets a little
 * over half the rate, so calls wait only after such a stall.
 */
public final class CallSchedule implements AutoCloseable {
    /** Only a rate that was lowered under many calls in flight gets this far. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(20);

    /** The calls that a stall has delayed catch up by this factor. */
    private static final double MARGIN = 1.1;

    private static final SqlFile<Reserved> SCHEDULE = SqlFile.load(
            CallSchedule.class,
            "schedule-calls.sql",
            Reserved.class,
            Map.of(
                    "TOKENS_PER_ROW",
                    Lane.TOKENS_PER_ROW,
                    "MARGIN",
                    MARGIN,
                    "BURST",
                    Duration.ofMillis(50),
                    "MAX_WAIT",
                    MAX_WAIT));

    /** A worker reserves only this much time ahead for bulk calls of a kind, so a checkout need not wait for the rest. */
    private static final int BULK_MICROS = 100_000;

    /** While the rate has no limit, the database is asked only this often. */
    private static final Duration UNLIMITED_FOR = Duration.ofSeconds(1);

    /** A caller that is later than this was frozen, and others have used the time. */
    private static final Duration MAX_LATENESS = Duration.ofSeconds(1);

    private record Reserved(String operation, double nextInSeconds, double gapSeconds) {}

    private final Database database;
    private final GroupCommit<String, Duration> reservations;
    private final Map<String, Semaphore> bulkMicros = new ConcurrentHashMap<>();
    private volatile int microsPerCall;
    private volatile long unlimitedUntilNanos = System.nanoTime();

    public CallSchedule(Database database, int slots, MeterRegistry meters) {
        this.database = database;
        this.reservations = new GroupCommit<>("call", slots, meters, (operations, _) -> reserve(operations));
    }

    /** Returns when the call may be made. Without the database it is not delayed: no new work can start then. */
    public void awaitTurn(String operation, boolean bulk) {
        if (System.nanoTime() - unlimitedUntilNanos < 0) {
            return;
        }
        try {
            if (bulk) {
                awaitBulkTurn(operation);
            } else {
                awaitTurn(operation);
            }
        } catch (DataAccessException _) {
            // The call's outcome will meet the same outage, and report it.
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private void awaitBulkTurn(String operation) throws InterruptedException {
        Semaphore reservable = bulkMicros.computeIfAbsent(operation, _ -> new Semaphore(BULK_MICROS, true));
        int micros = Math.min(microsPerCall, BULK_MICROS);
        boolean acquired = reservable.tryAcquire(micros, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS);
        try {
            awaitTurn(operation);
        } finally {
            reservable.release(acquired ? micros : 0);
        }
    }

    private void awaitTurn(String operation) throws InterruptedException {
        if (sleepUntilTurn(operation).compareTo(MAX_LATENESS) > 0) {
            sleepUntilTurn(operation);
        }
    }

    /** Returns by how much it overslept. */
    private Duration sleepUntilTurn(String operation) throws InterruptedException {
        long start = System.nanoTime();
        Duration wait = reservations.submit(operation).orElseThrow();
        Thread.sleep(wait);
        return Duration.ofNanos(System.nanoTime() - start).minus(wait);
    }

    private List<Optional<Duration>> reserve(List<String> operations) {
        List<Reserved> reserved = database.statement(SCHEDULE.with("operation", operations)::fetch);
        double gap = reserved.isEmpty() ? 0 : reserved.getFirst().gapSeconds();
        microsPerCall = (int) (1e6 * gap);
        if (reserved.isEmpty()) {
            unlimitedUntilNanos = System.nanoTime() + UNLIMITED_FOR.toNanos();
            return Collections.nCopies(operations.size(), Optional.of(Duration.ZERO));
        }
        Map<String, Double> next = new HashMap<>();
        reserved.forEach(each -> next.put(each.operation(), each.nextInSeconds()));
        // The last caller's time is one gap before the next free one.
        return operations.reversed().stream()
                .map(operation -> next.merge(operation, -gap, Double::sum))
                .map(seconds -> Optional.of(Duration.ofNanos((long) (1e9 * Math.max(0, seconds)))))
                .toList()
                .reversed();
    }

    @Override
    public void close() {
        reservations.close();
    }
}
