package dev.payonce.core.payments;

/** What became of a submission. */
public sealed interface Acceptance {
    record Created(Payment payment) implements Acceptance {}

    record Replayed(Payment payment) implements Acceptance {}

    /** The key belongs to a different request. */
    record KeyReused(PaymentId by) implements Acceptance {}
}
