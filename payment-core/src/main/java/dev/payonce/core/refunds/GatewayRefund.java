package dev.payonce.core.refunds;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A refund as the gateway shows it.
 *
 * @param ourId what it carries as our id, which is any text
 * @param amount in ISO minor units
 * @param status {@code processing}, {@code succeeded} or {@code failed}
 */
public record GatewayRefund(
        String id,
        @Nullable String intent,
        @Nullable String ourId,
        long amount,
        Status status,
        @Nullable Failure failure,
        @Nullable String reason,
        Instant createdAt) {

    /** Whether this is that refund of ours. Until one has been seen, any that carries its id is. */
    public boolean is(Refund refund) {
        return refund.gatewayReference() == null
                ? refund.id().toString().equals(ourId)
                : id.equals(refund.gatewayReference());
    }
}
