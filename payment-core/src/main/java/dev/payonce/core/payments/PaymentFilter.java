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
        @Nullable Instant succeededTo) {}
