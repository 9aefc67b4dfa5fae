package dev.payonce.core.refunds;

import dev.payonce.core.Hashes;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Payment;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a client asked for. With no amount, it asks for all that is left.
 *
 * @param trace the request's traceparent, since another thread writes it
 */
public record RefundRequest(
        Caller caller,
        Payment payment,
        String idempotencyKey,
        @Nullable Long amount,
        @Nullable String reason,
        @Nullable String trace) {
    public static final int MAX_REASON = 255;

    RefundId id() {
        return RefundId.of(caller, idempotencyKey);
    }

    UUID fingerprint() {
        return Hashes.of(List.of(payment.id().toString(), String.valueOf(amount), reason == null ? "" : "=" + reason));
    }
}
