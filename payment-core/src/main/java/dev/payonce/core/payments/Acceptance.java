package dev.payonce.core.payments;

/** What became of a submission. */
public sealed interface Acceptance {
    record Created(Payment payment) implements Acceptance {}

    record Replayed(Payment payment) implements Acceptance {}

    /** The key belongs to a different request. */
    record KeyReused(PaymentId by) implements Acceptance {}

    /** Another payment with this {@code unique_key} has neither failed nor been canceled. */
    record UniqueKeyTaken(PaymentId by) implements Acceptance {}
}
