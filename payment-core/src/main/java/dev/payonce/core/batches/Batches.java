package dev.payonce.core.batches;

import static dev.payonce.schema.generated.Tables.BATCH_CANCEL;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static org.jooq.impl.DSL.select;

import dev.payonce.core.Queries;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.Status;
import dev.payonce.core.payments.store.Cancellations;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.Routines;
import dev.payonce.schema.generated.enums.PaymentStatus;
import dev.payonce.schema.generated.tables.records.BatchCancelRecord;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.Record1;
import org.jooq.Select;
import org.jooq.SelectForUpdateStep;
import org.jooq.impl.DSL;

/** Cancels the payments of an account that share a {@code batch}. */
public record Batches(Database database) {
    private static final int BATCHES_PER_SWEEP = 100;

    private static final SqlFile<BatchCancelRecord> RECORD =
            SqlFile.load(Batches.class, "record-cancel.sql", BatchCancelRecord.class);

    /**
     * Returns once none of the batch's present payments can be marked any more. It cancels the first chunks itself, so
     * a small batch is done at once, and leaves the rest to {@link #sweepSome}.
     */
    public void cancel(Caller caller, String batch, int chunks) {
        Optional<BatchCancelRecord> cancel = database.transaction(sql -> {
            Cancellations.refuseUnlessChecked(sql);
            var earlier = sql.fetchOptional(
                    BATCH_CANCEL, BATCH_CANCEL.ACCOUNT_SEQ.eq(caller.accountSeq()), BATCH_CANCEL.BATCH.eq(batch));
            // Every account's charges wait for the gate, so it is closed only for payments that no cancel covers yet.
            if (!sql.fetchExists(
                    PAYMENT,
                    PAYMENT.ACCOUNT_SEQ.eq(caller.accountSeq()),
                    PAYMENT.BATCH.eq(batch),
                    PAYMENT.STATUS.in(PaymentStatus.values()),
                    PAYMENT.CREATED_AT.gt(
                            earlier.map(BatchCancelRecord::getCanceledAt).orElse(Instant.EPOCH)))) {
                return earlier;
            }
            Routines.closeGate(sql.configuration());
            return RECORD.with("account", caller.accountSeq()).with("batch", batch).fetch(sql).stream()
                    .findFirst();
        });
        boolean more = cancel.isPresent();
        for (int chunk = 0; more && chunk < chunks; chunk++) {
            more = cancelChunk(cancel.orElseThrow());
        }
    }

    /** Cancels a chunk of each batch whose cancel is unfinished. Returns whether there may be more. */
    public boolean sweepSome() {
        boolean more = false;
        for (BatchCancelRecord cancel : database.statement(sql -> sql.selectFrom(BATCH_CANCEL)
                .where(DSL.not(BATCH_CANCEL.SWEPT))
                .orderBy(BATCH_CANCEL.CANCELED_AT)
                .limit(DSL.inline(BATCHES_PER_SWEEP))
                .fetch())) {
            if (cancelChunk(cancel)) {
                more = true;
            } else {
                finishIfNoneLeft(cancel);
            }
        }
        return more;
    }

    private boolean cancelChunk(BatchCancelRecord cancel) {
        var chunk = cancelable(cancel, range -> range.forNoKeyUpdate().skipLocked());
        return database.transaction(sql -> Cancellations.cancel(sql, sql.fetchValues(chunk))) == Cancellations.CHUNK;
    }

    /** The time must match too, because the batch may have been canceled again since. */
    private void finishIfNoneLeft(BatchCancelRecord cancel) {
        database.execute(sql -> sql.update(BATCH_CANCEL)
                .set(BATCH_CANCEL.SWEPT, true)
                .where(DSL.row(BATCH_CANCEL.ACCOUNT_SEQ, BATCH_CANCEL.BATCH, BATCH_CANCEL.CANCELED_AT)
                        .eq(cancel.getAccountSeq(), cancel.getBatch(), cancel.getCanceledAt()))
                .and(BATCH_CANCEL.CANCELED_AT.lt(Queries.ago(Intake.ACCEPTS_END_WITHIN)))
                .andNotExists(cancelable(cancel, range -> range)));
    }

    /**
     * A chunk of the payments that the cancel has yet to reach. Each status is read from its own range of an index. An
     * authorization leaves its range once its void has been requested.
     */
    private static Select<Record1<Long>> cancelable(
            BatchCancelRecord cancel, Function<SelectForUpdateStep<Record1<Long>>, Select<?>> locking) {
        Stream<Condition> unmarked =
                Status.BEFORE_CONFIRM.stream().map(status -> has(status).andNot(PAYMENT.MARKED));
        var ranges = Stream.concat(unmarked, Stream.of(has(Status.AUTHORIZED).and(PAYMENT.REQUESTED.isNull())))
                .map(which -> locking.apply(select(PAYMENT.SEQ)
                        .from(PAYMENT)
                        .where(PAYMENT.ACCOUNT_SEQ.eq(cancel.getAccountSeq()), PAYMENT.BATCH.eq(cancel.getBatch()))
                        .and(PAYMENT.CREATED_AT.le(cancel.getCanceledAt()).and(which))
                        .orderBy(PAYMENT.CREATED_AT)))
                .<Select<Record1<Long>>>map(range -> select(PAYMENT.SEQ).from(range.asTable(PAYMENT)))
                .reduce(Select::unionAll);
        return select(PAYMENT.SEQ).from(ranges.orElseThrow().asTable(PAYMENT)).limit(DSL.inline(Cancellations.CHUNK));
    }

    private static Condition has(Status status) {
        return PAYMENT.STATUS.eq(DSL.inline(status.stored()));
    }
}
