package dev.payonce.core.payments;

import dev.payonce.core.money.Money;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** One version of a payment, as its client sees it. */
public record Payment(
        long seq,
        PaymentId id,
        String idempotencyKey,
        UUID fingerprint,
        PaymentRequest request,
        Status status,
        int version,
        @Nullable Failure failure,
        @Nullable String gatewayReference,
        Instant createdAt,
        Instant updatedAt,
        @Nullable Instant succeededAt) {
    private static final TypeReference<LinkedHashMap<String, String>> METADATA = new TypeReference<>() {};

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
                        row.getDescription(),
                        row.getReference(),
                        row.getBatch(),
                        row.getMetadata() == null
                                ? Map.of()
                                : JsonMapper.shared()
                                        .readValue(row.getMetadata().data(), METADATA),
                        row.getBulk()),
                status,
                row.getVersion(),
                status == Status.FAILED ? Failure.of(row.getFailure()) : null,
                row.getGatewayReference(),
                row.getCreatedAt(),
                row.getUpdatedAt(),
                row.getSucceededAt());
    }

    /** This payment as it was at an earlier version. */
    Payment asOf(int version, Status status, Instant time) {
        return new Payment(
                seq,
                id,
                idempotencyKey,
                fingerprint,
                request,
                status,
                version,
                status == Status.FAILED ? failure : null,
                status == Status.PENDING ? null : gatewayReference,
                createdAt,
                time,
                status == Status.SUCCEEDED ? succeededAt : null);
    }

    /** The id of the event that announced this version. The time keeps it new if a restore repeats a version. */
    public String eventId() {
        return "evt_%s%08x%x".formatted(id.hex(), updatedAt.toEpochMilli() & 0xffffffffL, version);
    }
}
