package dev.payonce.worker.payments;

import dev.payonce.core.charges.ClaimedPayment;
import dev.payonce.core.payments.Payments;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.FairShare;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.util.function.Predicate;

/**
 * Bounds the memory of payments with large gateway options, which a claim leaves in the database. Their attempts take
 * several times that size, since the gateway repeats the options in every answer.
 */
final class LargePayments {
    private static final int MAX_BYTES = 6 * 1024 * 1024;

    /** Then the row goes back, since another worker may have room. */
    private static final Duration MAX_WAIT = Duration.ofSeconds(10);

    private final FairShare bytes = new FairShare(FairShare.withReserve(MAX_BYTES));
    private final Database database;

    LargePayments(Database database) {
        this.database = database;
    }

    /** Runs the attempt on the whole payment, once the account's share allows that. False if the lease was lost. */
    boolean whenRoom(int account, ClaimedPayment payment, Predicate<ClaimedPayment> attempt) {
        int size = payment.stored().unreadBytes();
        if (size == 0) {
            return attempt.test(payment);
        }
        if (!bytes.take(account, size, MAX_WAIT)) {
            Priority priority = payment.state().confirmMayHaveBeenSent() ? Priority.STATUS_CHECK : payment.priority();
            return new Outbox(database)
                    .postponeIfLeased(payment.lease(), new NextStep.Later(Duration.ZERO, priority, null));
        }
        try {
            return attempt.test(payment.with(
                    new Payments(database).gatewayOptions(payment.lease().id())));
        } finally {
            bytes.giveBack(account, size);
        }
    }
}
