package dev.payonce.core.payments.store;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.payments.GatewayLimits;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.Routines;
import dev.payonce.schema.generated.enums.PaymentAction;
import dev.payonce.schema.generated.enums.PaymentStatus;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/**
 * What a client can do to a payment that exists. Each action locks the payment's row, so it comes wholly before or after
 * any other action and any write of a worker.
 */
public record PaymentActions(Database database, GatewayLimits limits) {
    private static final SqlFile<Long> CAPTURE = SqlFile.load(PaymentActions.class, "request-capture.sql", Long.class);
    private static final SqlFile<Void> REPLACE_METADATA =
            SqlFile.load(PaymentActions.class, "replace-metadata.sql", Void.class);

    /** Captures a part, or with null the whole amount. */
    public Payment capture(Payment payment, @Nullable Long part) {
        return locked(payment, (sql, row) -> {
            long amount = requireNonNullElse(part, row.getAmount());
            limits.checkPart(amount, row.getCurrency(), row.getAmount(), "the amount authorized");
            if (row.getRequested() == PaymentAction.capture) {
                require(
                        amount == row.getAmountToCapture(),
                        "A capture of " + row.getAmountToCapture() + " has been asked for already.");
                return;
            }
            require(row.getRequested() == null, "Its cancel has been asked for already.");
            require(
                    row.getStatus() == PaymentStatus.authorized && row.getFailure() == null,
                    "Only an authorization can be captured, and this payment is " + row.getStatus() + ".");
            Boolean batchIsCanceled =
                    sql.fetchValue(Routines.batchIsCanceled(row.getAccountSeq(), row.getBatch(), row.getCreatedAt()));
            require(!Boolean.TRUE.equals(batchIsCanceled), "Its batch has been canceled.");
            CAPTURE.with("seq", row.getSeq()).with("amount", amount).fetch(sql);
        });
    }

    public Payment cancel(Payment payment) {
        return locked(payment, (sql, row) -> {
            if (row.getRequested() == PaymentAction.cancel) {
                return;
            }
            require(row.getRequested() == null, "Its capture has been asked for already.");
            Cancellations.refuseUnlessChecked(sql);
            require(
                    Cancellations.cancel(sql, List.of(row.getSeq())) == 1,
                    Status.of(row.getStatus()).isFinal()
                            ? "It has " + row.getStatus() + " already."
                            : "Its charge is under way and can no longer be stopped. Wait for its outcome.");
        });
    }

    /** Replaces it if the payment is at one of the versions that the client expects. */
    public Payment replaceMetadata(Payment payment, Map<String, String> metadata, IntPredicate expected) {
        return locked(payment, (sql, row) -> {
            require(row.getErasedAt() == null, "It has been erased, and takes no more metadata.");
            if (!expected.test(row.getVersion())) {
                throw new Refusal(Refusal.Kind.STALE, "The payment is now at version " + row.getVersion() + ".");
            }
            REPLACE_METADATA
                    .with("seq", row.getSeq())
                    .with("metadata", JsonColumns.pairs(metadata))
                    .with("old_metadata", row.getMetadata())
                    .execute(sql);
        });
    }

    private Payment locked(Payment payment, BiConsumer<DSLContext, PaymentRecord> action) {
        return database.transaction(sql -> {
            action.accept(sql, Payments.lock(sql, payment.seq()));
            return Payment.of(sql.fetchSingle(PAYMENT, PAYMENT.SEQ.eq(payment.seq())));
        });
    }

    private static void require(boolean allowed, String otherwise) {
        if (!allowed) {
            throw new Refusal(Refusal.Kind.CONFLICT, otherwise);
        }
    }
}
