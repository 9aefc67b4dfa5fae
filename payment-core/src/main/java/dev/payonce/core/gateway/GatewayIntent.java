package dev.payonce.core.gateway;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An intent as the gateway's lists show it.
 *
 * @param ourId the payment id in its metadata, which can be any text. Null if another deployment made it
 * @param amount in ISO minor units
 * @param status as the gateway spells it
 * @param discarded whether it was canceled by {@link Gateway#discard}
 */
public record GatewayIntent(
        String id,
        @Nullable String ourId,
        long amount,
        String currency,
        String status,
        Answer.Intent state,
        Instant createdAt,
        boolean discarded) {}
