package dev.payonce.core.charges;

import java.util.List;
import java.util.Optional;

/** A worker's reads and writes of payments. The benchmarks have a second implementation, which commits each alone. */
public interface ChargeStore {
    /** Leases those of the outbox rows that are queued, of whatever kind. */
    List<Claim> claim(List<Long> outboxIds);

    /**
     * Commits the update if it answers {@link SendPermission#GRANTED}. It can refuse one that moves money, denies a
     * charge or records an authorization. Empty if the lease is no longer valid, and then too nothing is written.
     */
    Optional<SendPermission> writeIfLeased(ChargeUpdate update);
}
