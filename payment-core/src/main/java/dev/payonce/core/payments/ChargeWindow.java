package dev.payonce.core.payments;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Between which times a confirm may start.
 *
 * @param expiresIn seconds from the acceptance, which turns them into {@code expiresAt}
 */
public record ChargeWindow(
        @Nullable Instant scheduledAt,
        @Nullable Instant expiresAt,
        @Nullable Integer expiresIn) {
    ChargeWindow acceptedAt(Instant time) {
        return expiresIn == null ? this : new ChargeWindow(scheduledAt, time.plusSeconds(expiresIn), null);
    }
}
