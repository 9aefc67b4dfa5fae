package dev.payonce.worker.queue;

import dev.payonce.outbox.Lease;
import dev.payonce.schema.generated.enums.LaneName;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What a worker does with the outbox rows of one queue. */
public interface Work {
    /** A claimed row. Its attempt returns false if a write was refused because the lease was lost. */
    record Job(Lease lease, BooleanSupplier attempt) {}

    LaneName lane();

    /** Leases those of the rows that are queued. */
    List<Job> claim(List<Long> outboxIds);

    /** From now on, an attempt gives its row back rather than start a call that the shutdown might cut off. */
    default void beginShutdown() {}
}
