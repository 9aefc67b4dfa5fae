package dev.payonce.core.payments;

import java.time.Duration;

/** Accepts new payments. The benchmarks have other implementations, which commit each payment alone. */
public interface Intake {
    /** An accept that has begun has committed or timed out within this time. */
    Duration ACCEPTS_END_WITHIN = Duration.ofSeconds(10);

    /** Commits the payment, its first event and its outbox row together, unless its key is known. */
    Acceptance accept(Submission submission);
}
