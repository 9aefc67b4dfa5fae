package dev.payonce.core.payments;

/** Accepts new payments. The benchmarks have other implementations, which commit each payment alone. */
public interface Intake {
    /** Commits the payment, its first event and its outbox row together, unless its key is known. */
    Acceptance accept(Submission submission);
}
