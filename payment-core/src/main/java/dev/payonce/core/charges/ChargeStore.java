package dev.payonce.core.charges;

import java.util.List;
import java.util.Optional;

/** A worker's way to payments. The benchmarks hold a second one, which commits each payment alone. */
public interface ChargeStore {
    /** Leases those of the outbox rows that are queued, of whatever kind. */
    List<Claim> claim(List<Long> outboxIds);

    /**
     * Commits the change if the verdict is {@link SendPermission#GRANTED}. Any other can meet a change that moves money, denies a
     * charge or records an authorization. Empty if the lease has passed on, and then too nothing is written.
     */
    Optional<SendPermission> writeIfLeased(ChargeUpdate change);
}
