package dev.payonce.outbox;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** What a worker's write does to its outbox row. */
public sealed interface NextStep {
    NextStep KEEP = new Keep();
    NextStep FINISH = new Finish();

    /** The worker goes on with its lease. */
    record Keep() implements NextStep {}

    /** The work is done, and the row is deleted. */
    record Finish() implements NextStep {}

    /**
     * The row waits, and is then published again.
     *
     * @param error what went wrong, which counts as a failure; null for a wait that is part of the plan
     */
    record Later(
            Duration after, Priority priority, @Nullable String error) implements NextStep {}
}
