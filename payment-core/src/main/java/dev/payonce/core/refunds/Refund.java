package dev.payonce.core.refunds;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One version of a refund, as its client sees it.
 *
 * @param idempotencyKey null if the refund was found at the gateway
 */
public record Refund(
        long seq,
        RefundId id,
        PaymentId paymentId,
        Money money,
        @Nullable String reason,
        @Nullable String idempotencyKey,
        Status status,
        int version,
        @Nullable Failure failure,
        @Nullable String gatewayReference,
        Instant createdAt,
        Instant updatedAt) {

    /** Bounded, because every attempt at a refund lists all of its payment's refunds. */
    public static final int MAX_PER_PAYMENT = 1000;

    public record View(
            String id,
            String paymentId,
            String status,
            long amount,
            String currency,
            @Nullable String reason,
            @Nullable String idempotencyKey,
            int version,
            @Nullable Failure failure,
            @Nullable String gatewayReference,
            Instant createdAt,
            Instant updatedAt) {}

    public Refund {
        if ((status == Status.FAILED) != (failure != null)) {
            throw new IllegalArgumentException("A failure has its reason, and nothing else does.");
        }
    }

    public static Refund of(RefundRecord row) {
        return new Refund(
                row.getSeq(),
                new RefundId(row.getId()),
                new PaymentId(row.getPaymentId()),
                Money.of(row.getAmount(), row.getCurrency()),
                row.getReason(),
                row.getIdempotencyKey(),
                Status.of(row.getStatus()),
                row.getVersion(),
                JsonColumns.read(row.getFailure(), Failure.class),
                row.getGatewayReference(),
                row.getCreatedAt(),
                row.getUpdatedAt());
    }

    /** The transition table of refunds. The gateway can fail one that had succeeded. */
    static Set<Status> after(Status status) {
        return switch (status) {
            case PENDING, PROCESSING, UNKNOWN ->
                Set.of(Status.PROCESSING, Status.UNKNOWN, Status.SUCCEEDED, Status.FAILED);
            case SUCCEEDED -> Set.of(Status.FAILED);
            case FAILED, AUTHORIZED, CANCELED -> Set.of();
        };
    }

    public boolean hasOutcome() {
        return status.isFinal();
    }

    public View view() {
        return new View(
                id.toString(),
                paymentId.toString(),
                status.toString(),
                money.amount(),
                money.currency().getCurrencyCode(),
                reason,
                idempotencyKey,
                version,
                failure,
                gatewayReference,
                createdAt,
                updatedAt);
    }
}
