package dev.payonce.core.payments;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Which payments a list contains. Null leaves a field open; a range includes its start and excludes its end. */
public record PaymentFilter(
        @Nullable Status status,
        @Nullable String reference,
        @Nullable String batch,
        @Nullable String customer,
        @Nullable String gatewayReference,
        @Nullable String idempotencyKey,
        @Nullable Instant createdFrom,
        @Nullable Instant createdTo,
        @Nullable Instant succeededFrom,
        @Nullable Instant succeededTo) {
    public static PaymentFilter accepted(@Nullable Status status, @Nullable Instant from, @Nullable Instant to) {
        return new PaymentFilter(status, null, null, null, null, null, from, to, null, null);
    }

    public static PaymentFilter succeeded(Instant from, @Nullable Instant to) {
        return new PaymentFilter(null, null, null, null, null, null, null, null, from, to);
    }

    public static PaymentFilter labeled(@Nullable String reference, @Nullable String customer) {
        return new PaymentFilter(null, reference, null, customer, null, null, null, null, null, null);
    }
}
