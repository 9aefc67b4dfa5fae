package dev.payonce.core.refunds;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import org.jspecify.annotations.Nullable;

/**
 * How far a refund has come at the gateway: the part of it that a worker changes.
 *
 * @param round part of the gateway's idempotency key
 * @param mayHaveBeenSent the mark, which is committed before each send with this round's key
 * @param keySpent whether that key must not be sent again
 * @param mayCompleteLate whether a send of any round may have met a 500, which the gateway can complete at any time
 */
public record RefundState(
        Status status,
        int round,
        boolean mayHaveBeenSent,
        boolean keySpent,
        boolean mayCompleteLate,
        @Nullable String reference,
        @Nullable Failure failure) {

    /** A send is about to go out. */
    public RefundState mark() {
        return unseen(status == Status.PENDING ? Status.PROCESSING : status, round, true, false);
    }

    public RefundState newRound() {
        return unseen(status, round + 1, false, false);
    }

    /** The gateway refused the round's only send. If it has stored the refusal, the old key would only replay it. */
    public RefundState unmark(boolean withNewKey) {
        return unseen(Status.PROCESSING, round + (withNewKey ? 1 : 0), false, false);
    }

    /** Only the gateway can say what became of a send, unless it already has. */
    public RefundState unknown() {
        return mayHaveBeenSent && reference == null ? unseen(Status.UNKNOWN, round, true, keySpent) : this;
    }

    /** Ends the round: its key got a 500, or is refused or too old and so cannot show whether an earlier send did. */
    public RefundState spendKey() {
        return new RefundState(Status.UNKNOWN, round, mayHaveBeenSent, true, true, null, null);
    }

    public RefundState fail(Failure reason) {
        return new RefundState(Status.FAILED, round, mayHaveBeenSent, keySpent, mayCompleteLate, reference, reason);
    }

    /** Takes the gateway's status, except that only a failure can follow a success. */
    public RefundState follow(GatewayRefund seen) {
        Status next = status == Status.SUCCEEDED && seen.status() == Status.PROCESSING ? status : seen.status();
        return new RefundState(next, round, mayHaveBeenSent, keySpent, mayCompleteLate, seen.id(), seen.failure());
    }

    private RefundState unseen(Status next, int nextRound, boolean isMarked, boolean isSpent) {
        return new RefundState(next, nextRound, isMarked, isSpent, mayCompleteLate, null, null);
    }
}
