package dev.payonce.worker.gateway;

import dev.payonce.core.Found;
import dev.payonce.core.refunds.GatewayRefund;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's lists. A page is one request, is newest first, and starts after the object with the given id. Each
 * method throws {@link Unreadable} if it gets no clear answer.
 */
public interface Books {
    /** Its message is safe to log and to store. */
    final class Unreadable extends RuntimeException {
        public Unreadable(String reason) {
            super(reason, null, false, false);
        }
    }

    /**
     * An intent with its terms.
     *
     * @param ourId what it carries as our id, which is any text
     * @param amount in ISO minor units
     */
    record Entry(String id, @Nullable String ourId, long amount, String currency, String status, Answer.Intent state) {}

    record Dispute(String id, @Nullable String intent) {}

    Found<Entry> intents(Instant from, Instant to, @Nullable String after);

    Found<GatewayRefund> refunds(Instant from, Instant to, @Nullable String after);

    Found<Dispute> disputes(Instant from, Instant to, @Nullable String after);

    /** All of them, oldest first, in as many requests as that takes. */
    List<GatewayRefund> refundsOf(String intent);

    /** Empty if the gateway says that it has no such intent. */
    Optional<Entry> intent(String id);

    /** Empty if the gateway says that it has no such refund. */
    Optional<GatewayRefund> refund(String id);
}
