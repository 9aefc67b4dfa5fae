package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/**
 * The result of a POST: the objects as it left them, and its error if it had one. Stored under a key, it is rendered
 * again for a replay, which takes a fraction of the memory that the bytes would.
 */
record Outcome(
        @Nullable Intent intent,
        @Nullable Refund refund,
        @Nullable PaymentMethod paymentMethod,
        @Nullable ApiError error) {
    static Outcome of(Intent intent) {
        return of(intent, null);
    }

    static Outcome of(Intent intent, @Nullable ApiError error) {
        return new Outcome(intent, null, null, error);
    }

    static Outcome of(Refund refund, @Nullable Intent intent) {
        return new Outcome(intent, refund, null, null);
    }

    static Outcome of(PaymentMethod method) {
        return new Outcome(null, null, method, null);
    }

    static Outcome both(Intent intent, @Nullable PaymentMethod changed) {
        return new Outcome(intent, null, changed, null);
    }

    static Outcome of(ApiError error) {
        return new Outcome(null, null, null, error);
    }
}
