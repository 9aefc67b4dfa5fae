package dev.payonce.core.gateway;

import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.restores.LostIntents.Lost;
import dev.payonce.schema.generated.enums.IntentStage;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The gateway's lists. A page is one request, is newest first, and starts after the object with the given id. Each
 * method throws {@link Unreadable} if it gets no clear answer.
 */
public interface GatewayLists {
    /** Its message is safe to log and to store. */
    final class Unreadable extends RuntimeException {
        public Unreadable(String reason) {
            super(reason, null, false, false);
        }
    }

    /** {@code next} is the id to go on after, or null on the last page. A page may be empty and not the last. */
    record Page<T>(List<T> items, @Nullable String next) {}

    /**
     * An intent with its terms.
     *
     * @param ourId what it carries as our id, which is any text. Null if another deployment made it
     * @param amount in ISO minor units
     * @param discarded whether it was canceled as {@link Gateway#discard} does
     */
    record Entry(
            String id,
            @Nullable String ourId,
            long amount,
            String currency,
            String status,
            Answer.Intent state,
            Instant createdAt,
            boolean discarded) {

        /** Empty unless it may be the intent of one of our payments. */
        public Optional<Lost> asLost() {
            IntentStage stage = state.takesMoney()
                    ? IntentStage.takes_money
                    : state instanceof Answer.Unconfirmed ? IntentStage.unconfirmed : IntentStage.ended;
            return PaymentId.parse(ourId)
                    .filter(_ -> !discarded)
                    .map(payment -> new Lost(payment, id, amount, currency, stage));
        }
    }

    /** An intent of ours that was confirmed or canceled, which the gateway's list of events shows. */
    record Changed(String intent, PaymentId payment, Instant intentCreatedAt) {}

    record Dispute(String id, @Nullable String intent) {}

    Page<Entry> intents(Instant from, @Nullable Instant to, @Nullable String after);

    Page<GatewayRefund> refunds(Instant from, @Nullable Instant to, @Nullable String after);

    Page<Dispute> disputes(Instant from, Instant to, @Nullable String after);

    /** By the time of the change, however old the intent is. Empty if our key may not read events. */
    Optional<Page<Changed>> changes(Instant from, @Nullable Instant to, @Nullable String after);

    /** All of them, oldest first, in as many requests as that takes. */
    List<GatewayRefund> refundsOf(String intent);

    /** Empty if the gateway says that it has no such intent. */
    Optional<Entry> intent(String id);

    /** Empty if the gateway says that it has no such refund. */
    Optional<GatewayRefund> refund(String id);
}
