package dev.payonce.core.operations;

import dev.payonce.core.Labeled;
import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.reconciliation.Findings;
import dev.payonce.platform.Polling;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** Has a worker read a payment from the gateway, and finds out what came of that. */
public record Syncs(Database database, Payments payments, StatusChecks statusChecks) {
    public enum Result implements Labeled {
        UPDATED,
        UNCHANGED,
        /** No confirm of it has been sent, or it has ended unpaid. */
        NOTHING_TO_READ,
        MISSING_AT_GATEWAY,
        /** A worker has tried, and must try again. */
        TRY_FAILED,
        NOT_READ_YET;

        public boolean isFinal() {
            return this != TRY_FAILED && this != NOT_READ_YET;
        }
    }

    public Result sync(Payment payment, Duration timeout) {
        long seq = payment.seq();
        Instant start = database.now();
        boolean requested = database.statement(sql -> StatusChecks.request(sql, List.of(seq))) > 0;
        statusChecks.retryNow(seq);
        if (!requested) {
            return Result.NOTHING_TO_READ;
        }
        if (Polling.until(timeout, () -> statusChecks.isBeingRead(seq), busy -> !busy)) {
            return statusChecks.hasFailedSince(seq, start) ? Result.TRY_FAILED : Result.NOT_READ_YET;
        }
        Payment now = payments.bySeq(seq).orElseThrow();
        if (new Findings(database).wasFoundMissingSince(now, start)) {
            return Result.MISSING_AT_GATEWAY;
        }
        return now.version() == payment.version() ? Result.UNCHANGED : Result.UPDATED;
    }
}
