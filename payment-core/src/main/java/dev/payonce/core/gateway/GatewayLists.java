package dev.payonce.core.gateway;

import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.refunds.GatewayRefund;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's lists. A page is one request, is newest first, and starts after the object with the given id. Each
 * method throws {@link Unreadable} if it gets no clear answer.
 */
public interface GatewayLists {
    /** The gateway gave no clear answer. The message is safe to log and to store. */
    final class Unreadable extends RuntimeException {
        public Unreadable(String reason) {
            super(reason, null, false, false);
        }
    }

    /** {@code next} is the id to continue after, or null on the last page. A page may be empty and not the last. */
    record Page<T>(List<T> items, @Nullable String next) {
        /** One value from each item that has one. */
        public <V> List<V> collect(Function<T, Optional<V>> value) {
            return items.stream().flatMap(item -> value.apply(item).stream()).toList();
        }
    }

    /** An event of the gateway which says that one of our intents was confirmed or canceled. */
    record IntentEvent(String intent, PaymentId payment, Instant intentCreatedAt) {}

    Page<GatewayIntent> intents(Instant from, @Nullable Instant to, @Nullable String after);

    Page<GatewayRefund> refunds(Instant from, @Nullable Instant to, @Nullable String after);

    Page<String> disputedIntents(Instant from, Instant to, @Nullable String after);

    /** Ordered by the time of the change, however old the intent is. Empty if our key may not read events. */
    Optional<Page<IntentEvent>> changes(Instant from, @Nullable Instant to, @Nullable String after);

    /** All of the intent's refunds, oldest first, in as many requests as that takes. */
    List<GatewayRefund> refundsOf(String intent);

    /** Empty if the gateway says that it has no such intent. */
    Optional<GatewayIntent> intent(String id);

    /** Empty if the gateway says that it has no such refund. */
    Optional<GatewayRefund> refund(String id);
}
