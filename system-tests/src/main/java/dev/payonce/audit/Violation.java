package dev.payonce.audit;

/** A broken promise. {@code paymentId} is empty if it concerns no one payment. */
public record Violation(Kind kind, String paymentId, String detail) {
    public enum Kind {
        /** Acknowledged, and missing or without an outcome. */
        LOST,
        /** Charged twice, or two payments for one key. */
        DOUBLED,
        /** Our records, a client and the gateway do not agree. */
        WRONG
    }
}
