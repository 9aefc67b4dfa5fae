package dev.payonce.worker.gateway;

import dev.payonce.core.payments.Failure;

/** What one call to the gateway showed. A reason is safe to log and to store. */
public sealed interface Answer {
    /** The intent as it stands. */
    sealed interface Intent extends Answer {}

    record Unconfirmed(String id) implements Intent {}

    /** It was declined or wants the cardholder. A confirm that is still on its way could yet charge it. */
    record Stuck(Failure failure) implements Intent {}

    record Pending() implements Intent {}

    record Held() implements Intent {}

    record Charged() implements Intent {}

    record Canceled(Failure failure) implements Intent {}

    /** The card was declined in this call. */
    record Declined(Failure failure) implements Answer {}

    /** This call was refused as invalid, and did nothing. */
    record Invalid(Failure failure) implements Answer {}

    /** This call was turned away unread, for its rate or its key. */
    record NotNow(String reason) implements Answer {}

    /**
     * This call may have taken effect, or may yet.
     *
     * @param stored whether the gateway will replay this error for the same idempotency key
     */
    record Unclear(String reason, boolean stored) implements Answer {}
}
