package dev.payonce.core.refunds;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import org.jspecify.annotations.Nullable;

/**
 * How far a refund has come at the gateway: the part of it that a worker changes.
 *
 * @param round part of the gateway's idempotency key
 * @param marked whether a send with this round's key may have gone out
 * @param closed whether that key must not be sent again
 */
public record RefundProgress(
        Status status,
        int round,
        boolean marked,
        boolean closed,
        @Nullable String reference,
        @Nullable Failure failure) {

    /** A send is about to go out. */
    public RefundProgress mark() {
        return new RefundProgress(
                status == Status.PENDING ? Status.PROCESSING : status, round, true, false, null, null);
    }

    /** Whatever the old key was going to do, it has done by now. */
    public RefundProgress newRound() {
        return new RefundProgress(status, round + 1, false, false, null, null);
    }

    /** The round's only send was turned away unread. */
    public RefundProgress unmark() {
        return new RefundProgress(Status.PROCESSING, round, false, false, null, null);
    }

    /** Only the gateway can say what became of a send, unless it already has. */
    public RefundProgress unclear() {
        return marked && reference == null ? new RefundProgress(Status.UNKNOWN, round, true, closed, null, null) : this;
    }

    public RefundProgress close() {
        return new RefundProgress(Status.UNKNOWN, round, marked, true, null, null);
    }

    public RefundProgress fail(Failure reason) {
        return new RefundProgress(Status.FAILED, round, marked, closed, reference, reason);
    }

    /** Takes the gateway's word. A success is not taken back by anything short of a failure. */
    public RefundProgress follow(GatewayRefund seen) {
        Status next = status == Status.SUCCEEDED && seen.status() == Status.PROCESSING ? status : seen.status();
        return new RefundProgress(next, round, marked, closed, seen.id(), seen.failure());
    }
}
