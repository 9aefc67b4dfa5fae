package dev.payonce.core.charges;

import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Priority;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One write by a worker. A final status deletes the outbox row, a retry gives it back, and otherwise the worker keeps
 * its lease.
 */
public record Change(
        Claim claim,
        Progress before,
        Progress after,
        @Nullable Retry retry) {

    /** When to look again, and why. */
    public record Retry(Duration after, String reason) {}

    public Change {
        if (after.status() != before.status() && !before.status().next().contains(after.status())) {
            throw new IllegalStateException(
                    "A payment cannot go from " + before.status() + " to " + after.status() + ".");
        }
        if (retry != null && after.status().isFinal()) {
            throw new IllegalStateException("A finished payment is not tried again.");
        }
    }

    public boolean altersPayment() {
        return !after.equals(before);
    }

    public boolean hasEvent() {
        return after.status() != before.status() && after.status() != Status.PROCESSING;
    }

    /** The priority of the next attempt. */
    public Priority priority() {
        return after.marked() ? Priority.LOOK : claim.priority();
    }
}
