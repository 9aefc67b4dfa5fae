package dev.payonce.core.charges;

import java.util.List;

/** A worker's way to payments. The benchmarks hold a second one, which commits each payment alone. */
public interface Charges {
    /** Leases those of the outbox rows that are queued. */
    List<Claim> claim(List<Long> outboxIds);

    /** Commits the change. False if the lease has passed to another worker, and then nothing is written. */
    boolean writeIfHeld(Change change);
}
