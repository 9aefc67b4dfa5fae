package dev.payonce.core.gateway;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.refunds.GatewayRefund;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What one call about an intent showed. A reason is safe to log and to store. */
public sealed interface Answer {
    /** The intent as it stands. */
    sealed interface Intent extends Answer {
        /** Whether it has taken money, or holds some, or may be about to. */
        default boolean takesMoney() {
            return this instanceof Charged || this instanceof Held || this instanceof Pending;
        }
    }

    /** What the send of a refund showed. */
    sealed interface OfRefund {}

    /** A call that did not show its object. */
    sealed interface Trouble extends Answer, OfRefund {
        default String reason() {
            return "the gateway refused it";
        }
    }

    record Unconfirmed(String id) implements Intent {}

    /** It was declined or wants the cardholder. A confirm that is still on its way could yet charge it. */
    record Stuck(Failure failure) implements Intent {}

    /** The gateway is still processing it, until this time if it has said. */
    record Pending(@Nullable Instant until) implements Intent {}

    /** An authorization, with the time at which it lapses if the gateway has said. */
    record Held(@Nullable Instant until) implements Intent {}

    /** Amounts are ISO minor units. Only a read shows refunds and disputes. */
    record Charged(long amount, long refunded, boolean disputed) implements Intent {}

    record Canceled(Failure failure) implements Intent {}

    record Refunded(GatewayRefund refund) implements OfRefund {}

    /** The card was declined in this call. */
    record Declined(Failure failure) implements Trouble {}

    /** This call was refused as invalid, and did nothing. */
    record Invalid(Failure failure) implements Trouble {}

    /**
     * This call did nothing, for a reason that is about our rate, key or account and not about the payment.
     *
     * @param stored whether it is a replay, which is all that the same idempotency key will get
     */
    record NotNow(String reason, boolean stored) implements Trouble {}

    /**
     * This call may have taken effect, or may yet.
     *
     * @param stored whether the same idempotency key would only get this error again
     */
    record Unclear(String reason, boolean stored) implements Trouble {}
}
