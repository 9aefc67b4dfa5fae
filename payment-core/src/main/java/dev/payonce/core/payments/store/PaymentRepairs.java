package dev.payonce.core.payments.store;

import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.SqlFile;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** Records what has happened to payments without this database knowing. Each method is part of its caller's transaction. */
public final class PaymentRepairs {
    /** Whether a payment is unfinished and records no confirm. */
    public static final Condition UNMARKED =
            Status.in(PAYMENT.STATUS, Status.BEFORE_CONFIRM).andNot(PAYMENT.MARKED);

    private static final SqlFile<Void> DISPUTE = SqlFile.load(PaymentRepairs.class, "record-dispute.sql", Void.class);
    private static final SqlFile<Long> MARK = SqlFile.load(
            PaymentRepairs.class, "mark-after-restore.sql", Long.class, Outbox.SQL_CONSTANTS, Status.SQL_CONSTANTS);

    private PaymentRepairs() {}

    public static void recordDispute(DSLContext sql, long seq) {
        DISPUTE.with("seq", seq).execute(sql);
    }

    /** Marks each payment with an intent that may have been confirmed for it, unless it is marked or has finished. */
    public static void mark(DSLContext sql, Map<UUID, String> intentsByPaymentId) {
        MARK.with("id", intentsByPaymentId.keySet())
                .with("intent", intentsByPaymentId.values())
                .fetch(sql);
    }

    /** See {@link Payment#VERSIONS_SKIPPED}. */
    public static void skipVersions(DSLContext sql, List<Long> seqs) {
        sql.update(PAYMENT)
                .set(PAYMENT.VERSION, PAYMENT.VERSION.plus(Payment.VERSIONS_SKIPPED))
                .set(PAYMENT.UPDATED_AT, DSL.currentInstant())
                .where(PAYMENT.SEQ.eq(DSL.any(seqs.toArray(Long[]::new))))
                .execute();
    }
}
