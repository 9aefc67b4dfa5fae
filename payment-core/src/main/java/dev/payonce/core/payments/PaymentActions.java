package dev.payonce.core.payments;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.events.Announce;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;
import dev.payonce.schema.generated.enums.PaymentAction;
import dev.payonce.schema.generated.enums.PaymentStatus;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.IntPredicate;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * What a client can do to a payment that exists. Each action locks the payment's row, so it and a worker's mark, or two
 * actions, happen one after the other.
 */
public final class PaymentActions {
    private static final String CAPTURE = """
            with altered as (
                update payment set version = version + 1, updated_at = now(), requested = 'capture', amount_to_capture = ?
                where seq = ? returning %s),
            announced as (%s)
            %s
            """.formatted(
                    Announce.PAYMENT_COLUMNS,
                    Announce.payments("altered", "'payment.updated'"),
                    Outbox.wake(OutboxKind.payment, Priority.AS_ASKED, "table altered"));

    private static final String CANCEL = Cancellations.cancel("select seq from payment where seq = ?");

    private static final String REPLACE_METADATA = """
            with altered as (
                update payment set version = version + 1, updated_at = now(), metadata = ?::json
                where seq = ? returning %s)
            %s
            """.formatted(
            Announce.PAYMENT_COLUMNS, Announce.payments("altered", "'payment.updated'", "coalesce(?::json, '{}')"));

    private final Database database;
    private final GatewayLimits limits;

    public PaymentActions(Database database, GatewayLimits limits) {
        this.database = database;
        this.limits = limits;
    }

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
            require(
                    !sql.fetchExists(PAYMENT, PAYMENT.SEQ.eq(row.getSeq()).and(SendPermission.BATCH_IS_CANCELED)),
                    "Its batch has been canceled.");
            sql.execute(CAPTURE, amount, row.getSeq());
        });
    }

    public Payment cancel(Payment payment) {
        return locked(payment, (sql, row) -> {
            if (row.getRequested() == PaymentAction.cancel) {
                return;
            }
            require(row.getRequested() == null, "Its capture has been asked for already.");
            Refusal.refuseCancelUnlessChecked(sql);
            require(
                    sql.fetch(CANCEL, row.getSeq()).isNotEmpty(),
                    Status.of(row.getStatus()).isFinal()
                            ? "It has " + row.getStatus() + " already."
                            : "Its charge is under way and can no longer be stopped. Wait for its outcome.");
        });
    }

    /** Replaces it if the payment is at one of the versions that the client expects. */
    public Payment replaceMetadata(Payment payment, Map<String, String> metadata, IntPredicate expected) {
        return locked(payment, (sql, row) -> {
            if (!expected.test(row.getVersion())) {
                throw new Refusal(Refusal.Kind.STALE, "The payment is now at version " + row.getVersion() + ".");
            }
            sql.execute(
                    REPLACE_METADATA,
                    DSL.val(JsonColumns.pairs(metadata), PAYMENT.METADATA),
                    row.getSeq(),
                    DSL.val(row.getMetadata(), PAYMENT.METADATA));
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
