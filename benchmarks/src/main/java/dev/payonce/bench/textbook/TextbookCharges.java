package dev.payonce.bench.textbook;

import static dev.payonce.schema.generated.Tables.EVENT;
import static dev.payonce.schema.generated.Tables.OUTBOX;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.charges.Change;
import dev.payonce.core.charges.Charges;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.Progress;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.db.Database;
import dev.payonce.schema.generated.enums.OutboxState;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Gatherers;
import org.jooq.Condition;
import org.jooq.DSLContext;

/** One transaction for each claim, each mark and each settlement. */
final class TextbookCharges implements Charges {
    private static final Duration LEASE = Duration.ofSeconds(10);

    private final Database database;

    TextbookCharges(Database database) {
        this.database = database;
    }

    @Override
    public List<Claim> claim(List<Long> outboxIds) {
        return outboxIds.stream()
                .gather(Gatherers.mapConcurrent(outboxIds.size(), this::claimOne))
                .flatMap(Optional::stream)
                .toList();
    }

    private Optional<Claim> claimOne(long id) {
        return database.statement(sql -> sql.update(OUTBOX)
                        .set(OUTBOX.STATE, OutboxState.leased)
                        .set(OUTBOX.ATTEMPT, OUTBOX.ATTEMPT.plus(1))
                        .set(OUTBOX.DUE_AT, Times.after(LEASE))
                        .from(PAYMENT)
                        // The cast keeps the planner on the primary key.
                        .where(OUTBOX.ID.eq(id), OUTBOX.STATE.cast(String.class).eq("queued"))
                        .and(PAYMENT.SEQ.eq(OUTBOX.SUBJECT))
                        .returningResult(Claim.COLUMNS)
                        .fetchOptional())
                .map(Claim::new);
    }

    @Override
    public boolean writeIfHeld(Change change) {
        return database.transaction(sql -> {
            boolean held = fence(sql, change);
            if (held && change.altersPayment()) {
                alter(sql, change);
            }
            return held;
        });
    }

    /** Finishes, gives back or just locks the outbox row, if this attempt still has it. */
    private static boolean fence(DSLContext sql, Change change) {
        Lease lease = change.claim().lease();
        Condition held = OUTBOX.ID.eq(lease.id()).and(OUTBOX.ATTEMPT.eq(lease.attempt()));
        Change.Retry retry = change.retry();
        if (change.after().status().isFinal()) {
            return sql.deleteFrom(OUTBOX).where(held).execute() == 1;
        }
        if (retry == null) {
            return sql.selectOne()
                    .from(OUTBOX)
                    .where(held)
                    .forUpdate()
                    .fetchOptional()
                    .isPresent();
        }
        int rows = sql.update(OUTBOX)
                .set(OUTBOX.STATE, OutboxState.waiting)
                .set(OUTBOX.DUE_AT, Times.after(retry.after()))
                .set(OUTBOX.LAST_ERROR, retry.reason())
                .set(OUTBOX.PRIORITY, (short) change.priority().rank())
                .where(held)
                .execute();
        return rows == 1;
    }

    private static void alter(DSLContext sql, Change change) {
        Progress after = change.after();
        long seq = change.claim().paymentSeq();
        int version = sql.update(PAYMENT)
                .set(PAYMENT.STATUS, after.status().stored())
                .set(PAYMENT.CREATE_ROUND, after.createRound())
                .set(PAYMENT.GATEWAY_REFERENCE, after.intent())
                .set(PAYMENT.MARKED, after.marked())
                .set(PAYMENT.FAILURE, Failure.stored(after.failure()))
                .set(PAYMENT.VERSION, PAYMENT.VERSION.plus(1))
                .set(PAYMENT.UPDATED_AT, Times.NOW)
                .set(PAYMENT.SUCCEEDED_AT, after.status() == Status.SUCCEEDED ? Times.NOW : PAYMENT.SUCCEEDED_AT)
                .where(PAYMENT.SEQ.eq(seq))
                .returningResult(PAYMENT.VERSION)
                .fetchSingle()
                .value1();
        if (change.hasEvent()) {
            sql.insertInto(EVENT)
                    .set(EVENT.PAYMENT_SEQ, seq)
                    .set(EVENT.OCCURRED_AT, Times.NOW)
                    .set(EVENT.VERSION, version)
                    .set(EVENT.STATUS, after.status().stored())
                    .execute();
        }
    }
}
