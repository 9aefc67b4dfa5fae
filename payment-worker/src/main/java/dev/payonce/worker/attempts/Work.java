package dev.payonce.worker.attempts;

import dev.payonce.outbox.Lease;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What the rows of one queue ask of a worker. */
public interface Work {
    /** The attempt returns false if the lease had passed on, so that a write was refused. */
    record Job(Lease lease, BooleanSupplier attempt) {}

    /** The lane's name, as a label. */
    String lane();

    /** Leases those of the rows that are queued. */
    List<Job> claim(List<Long> outboxIds);

    /** From now on, an attempt hands its row back rather than start a call that might be cut off. */
    default void windDown() {}
}
