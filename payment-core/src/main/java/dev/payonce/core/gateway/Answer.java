package dev.payonce.core.gateway;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.refunds.GatewayRefund;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The result of one gateway call about an intent. Every reason is safe to log and to store. */
public sealed interface Answer {
    /** The call returned the intent, in this state. */
    sealed interface Intent extends Answer {
        /** Whether it has charged or authorized an amount, or may be about to. */
        default boolean takesMoney() {
            return this instanceof Charged || this instanceof Authorized || this instanceof Processing;
        }
    }

    /** The result of sending a refund. */
    sealed interface OfRefund {}

    /** The call returned an error, or nothing. */
    sealed interface CallError extends Answer, OfRefund {
        default String reason() {
            return "the gateway refused it";
        }
    }

    record Unconfirmed(String id) implements Intent {}

    /** It needs another card, or authentication. A confirm that is still on its way could yet charge it. */
    record NeedsCardholder(Failure failure) implements Intent {}

    record Processing(@Nullable Instant completesAt) implements Intent {}

    record Authorized(@Nullable Instant lapsesAt) implements Intent {}

    /** Amounts are ISO minor units. Only a read shows refunds and disputes. */
    record Charged(long amount, long refunded, boolean disputed) implements Intent {}

    record Canceled(Failure failure) implements Intent {}

    record RefundCreated(GatewayRefund refund) implements OfRefund {}

    /** The card was declined in this call. */
    record Declined(Failure failure) implements CallError {}

    /** This call was refused as invalid, and did nothing. */
    record Invalid(Failure failure) implements CallError {}

    /**
     * This call did nothing, because of our rate, API key or account and not because of the payment.
     *
     * @param keySpent whether the same idempotency key would only get this error again
     */
    record TemporarilyRefused(String reason, boolean keySpent) implements CallError {}

    /**
     * This call may have taken effect, or may yet, as after a timeout or a 500.
     *
     * @param keySpent whether the same idempotency key would only get this error again
     */
    record Indeterminate(String reason, boolean keySpent) implements CallError {}
}
