package dev.payonce.core.payments;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.money.Money;
import dev.payonce.schema.generated.enums.PaymentAction;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One version of a payment, as its client sees it.
 *
 * @param requested what the client has asked for since it was accepted
 * @param erasedAt when its personal text was removed, which is then gone from every version
 */
public record Payment(
        long seq,
        PaymentId id,
        String idempotencyKey,
        UUID fingerprint,
        PaymentRequest request,
        Status status,
        int version,
        @Nullable PaymentAction requested,
        Balance balance,
        @Nullable Failure failure,
        @Nullable String gatewayReference,
        Instant createdAt,
        Instant updatedAt,
        @Nullable Instant succeededAt,
        @Nullable Instant erasedAt) {

    /** Clients ignore a version below one that they have seen, so whatever a restore may have set back skips this many. */
    public static final int VERSIONS_SKIPPED = 1000;

    /** What has become of the money. {@code refundable} leaves out the refunds that are under way. */
    public record Balance(long captured, long refunded, long refundable, boolean disputed) {
        static final Balance NONE = new Balance(0, 0, 0, false);

        /** The refunds that have neither succeeded nor failed. */
        public long beingRefunded() {
            return Math.max(0, captured - refunded - refundable);
        }
    }

    public Payment {
        if ((status == Status.FAILED) != (failure != null) || (status == Status.SUCCEEDED) != (succeededAt != null)) {
            throw new IllegalArgumentException(
                    "A failure has its reason and a success its time, and nothing else does.");
        }
    }

    public static Payment of(PaymentRecord row) {
        Status status = Status.of(row.getStatus());
        return new Payment(
                row.getSeq(),
                new PaymentId(row.getId()),
                row.getIdempotencyKey(),
                row.getFingerprint(),
                new PaymentRequest(
                        Money.of(row.getAmount(), row.getCurrency()),
                        row.getPaymentMethod(),
                        row.getCustomer(),
                        new PaymentRequest.Labels(
                                row.getDescription(),
                                row.getReference(),
                                row.getBatch(),
                                row.getUniqueKey(),
                                JsonColumns.pairs(row.getMetadata())),
                        JsonColumns.read(row.getGatewayOptions(), GatewayOptions.class),
                        new PaymentRequest.ChargeWindow(row.getScheduledAt(), row.getExpiresAt(), null),
                        row.getManual(),
                        row.getBulk()),
                status,
                row.getVersion(),
                row.getRequested(),
                new Balance(
                        row.getAmountCaptured(), row.getAmountRefunded(), row.getAmountRefundable(), row.getDisputed()),
                status == Status.FAILED ? JsonColumns.read(row.getFailure(), Failure.class) : null,
                row.getGatewayReference(),
                row.getCreatedAt(),
                row.getUpdatedAt(),
                row.getSucceededAt(),
                row.getErasedAt());
    }

    /** Whether a client has what it was waiting for. An authorization that is to be captured or voided is not that. */
    public boolean hasOutcome() {
        return status.isFinal() || (status == Status.AUTHORIZED && requested == null);
    }
}
