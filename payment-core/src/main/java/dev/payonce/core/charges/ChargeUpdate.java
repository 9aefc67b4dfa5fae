package dev.payonce.core.charges;

import dev.payonce.core.payments.Status;
import dev.payonce.outbox.FencedWrites;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;

/**
 * One write by a worker.
 *
 * @param movesMoney whether a confirm or a capture follows it
 */
public record ChargeUpdate(Lease lease, ChargeState before, ChargeState after, NextStep next, boolean movesMoney)
        implements FencedWrites.Write {
    public ChargeUpdate {
        if (after.status() != before.status() && !before.status().canBecome(after.status())) {
            throw new IllegalStateException(
                    "A payment cannot go from " + before.status() + " to " + after.status() + ".");
        }
        if (next instanceof NextStep.Finish && !after.status().isFinal()) {
            throw new IllegalStateException("An unfinished payment keeps its outbox row.");
        }
    }

    public boolean altersPayment() {
        return !after.equals(before);
    }

    /** Whether it records that no money has moved, which a database that may have lost commits cannot know. */
    public boolean deniesCharge() {
        boolean storesUnmarkedIntent =
                before.intent() == null && after.intent() != null && !after.confirmMayHaveBeenSent();
        return storesUnmarkedIntent
                || (before.confirmMayHaveBeenSent() && !after.confirmMayHaveBeenSent())
                || (after.hasEndedUnpaid() && !before.hasEndedUnpaid());
    }

    /** Clients are not told of {@code processing}. */
    public boolean hasEvent() {
        return after.status() != before.status() && after.status() != Status.PROCESSING;
    }
}
