package dev.payonce.core.payments;

/** The way in for new payments. The benchmarks hold a second one, which commits each payment alone. */
public interface Intake {
    /** Commits the payment, its first event and its outbox row together, unless its key is known. */
    Acceptance accept(Submission submission);
}
