package dev.payonce.rivals.textbook;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import dev.payonce.platform.ErrorText;
import dev.payonce.platform.db.Database;
import dev.payonce.rivals.Sqs;
import dev.payonce.schema.generated.enums.LaneName;
import dev.payonce.schema.generated.enums.OutboxState;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.jooq.Condition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Threads that each commit one row at a time as queued, and pass its id on. */
final class Publisher {
    private static final Logger log = LoggerFactory.getLogger(Publisher.class);
    private static final int MAX_UNSENT = 200;

    /** Idle threads together poll as often as Payonce's relay does under a light load. */
    private static final Duration POLL_GAP = Duration.ofMillis(5);

    private static final Duration SWEEP_EVERY = Duration.ofSeconds(1);

    /** Longer than a backlog waits in SQS, so that nothing is sent twice. */
    private static final Duration REPUBLISH_AFTER = Duration.ofSeconds(90);

    private static final Condition PAYMENTS = OUTBOX.LANE.eq(inline(LaneName.payments));

    private interface Pass {
        void run() throws InterruptedException;
    }

    private final Database database;
    private final Sqs queue;
    private final Semaphore unsent = new Semaphore(MAX_UNSENT);

    Publisher(Database database, Sqs queue) {
        this.database = database;
        this.queue = queue;
    }

    void start(int threads) {
        repeat(threads, () -> publishOne(POLL_GAP.multipliedBy(threads)));

        repeat(1, this::sweep);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // If the send fails, the sweep takes the row back.
    private void publishOne(Duration idlePause) throws InterruptedException {
        Optional<Long> id = database.statement(sql -> sql.update(OUTBOX)
                .set(OUTBOX.STATE, OutboxState.queued)
                .set(OUTBOX.DUE_AT, Times.after(REPUBLISH_AFTER))
                .where(OUTBOX.ID.eq(select(OUTBOX.ID)
                        .from(OUTBOX)
                        .where(PAYMENTS, OUTBOX.STATE.eq(inline(OutboxState.waiting)), OUTBOX.DUE_AT.le(Times.NOW))
                        .orderBy(OUTBOX.PRIORITY, OUTBOX.FLOW, OUTBOX.DUE_AT)
                        .limit(inline(1))
                        .forUpdate()
                        .skipLocked()))
                .returningResult(OUTBOX.ID)
                .fetchOptional(OUTBOX.ID));
        if (id.isPresent()) {
            unsent.acquire();
            queue.send(id.get().toString()).whenComplete((_, _) -> unsent.release());
        } else {
            Thread.sleep(idlePause);
        }
    }

    /** Takes back the rows whose message or worker was lost. */
    private void sweep() throws InterruptedException {
        Thread.sleep(SWEEP_EVERY);
        database.statement(sql -> sql.update(OUTBOX)
                .set(OUTBOX.STATE, OutboxState.waiting)
                .where(
                        PAYMENTS,
                        OUTBOX.STATE.in(inline(OutboxState.queued), inline(OutboxState.leased)),
                        OUTBOX.DUE_AT.le(Times.NOW))
                .execute());
    }

    private static void repeat(int threads, Pass pass) {
        for (int n = 0; n < threads; n++) {
            Thread.startVirtualThread(() -> {
                while (true) {
                    try {
                        pass.run();
                    } catch (RuntimeException e) {
                        log.warn("Cannot publish: {}", ErrorText.of(e));
                        LockSupport.parkNanos(SWEEP_EVERY.toNanos());
                    } catch (InterruptedException e) {
                        return;
                    }
                }
            });
        }
    }
}
