package dev.payonce.worker.refunds;

import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.gateway.Answer.Declined;
import dev.payonce.core.gateway.Answer.Invalid;
import dev.payonce.core.gateway.Answer.NotNow;
import dev.payonce.core.gateway.Answer.Refunded;
import dev.payonce.core.gateway.Answer.Unclear;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.RefundState;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.core.refunds.RefundStore.Job;
import dev.payonce.core.refunds.RefundStore.Write;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.telemetry.Traces;
import dev.payonce.worker.attempts.AttemptContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One try at a refund: look for it at the gateway, and send it only if it is not there.
 *
 * <p>A refund is a single call, so nothing but its key keeps it single. A key is sent again for twelve hours, or until
 * the gateway stores an error for it. The next key is used only once the last send can no longer take effect, and a
 * list made after that time does not show it. The gateway can complete a 500 at any time, so after one, a refund that
 * would fit twice waits for a person. The steps return false once the fence has refused a write.
 */
public final class RefundAttempt {

    /** A worker that stood still for this long after its mark does not send, since the quiet time counts from the mark. */
    private static final Duration MAX_DELAY = RefundStore.QUIET_TIME.dividedBy(4);

    private static final Duration MIN_POLL = Duration.ofSeconds(1);
    private static final Duration MAX_POLL = Duration.ofHours(1);

    private final RefundStore writes;
    private final AttemptContext shift;
    private final Lease lease;
    private final Instant claimedAt;
    private final Job job;
    private RefundState progress;
    private int version;

    public RefundAttempt(RefundStore writes, AttemptContext shift, Claim claim, Job job) {
        this.writes = writes;
        this.shift = shift;
        this.lease = claim.lease();
        this.claimedAt = claim.claimedAt();
        this.job = job;
        this.progress = job.state();
        this.version = job.refund().version();
    }

    public boolean run() {
        Traces.tag("refund_id", job.refund().id());
        Traces.tag("payment_id", job.refund().paymentId());
        return lookFor(this::notListed);
    }

    private boolean lookFor(BooleanSupplier ifNotListed) {
        List<GatewayRefund> listed;
        try {
            listed = shift.gateway().books().refundsOf(job.intent());
        } catch (GatewayLists.Unreadable e) {
            return retry(progress.unclear(), "list: " + e.getMessage());
        }
        // Should there ever be two, the one that moved money is the refund.
        return listed.stream()
                .filter(seen -> seen.is(job.refund()))
                .min(Comparator.comparing(seen -> seen.status() == Status.FAILED))
                .map(this::follow)
                .orElseGet(ifNotListed::getAsBoolean);
    }

    private boolean notListed() {
        if (progress.reference() != null) {
            return retry(progress, "the gateway no longer lists it");
        }
        if (!progress.closed() && !job.aged()) {
            return send(progress);
        }
        RefundState closed = progress.close();
        Duration sinceLastSend = RefundStore.QUIET_TIME.minus(job.untilQuiet());
        if (couldBeMadeTwice()) {
            return listLater(
                    closed,
                    poll(sinceLastSend),
                    "the gateway may yet complete the last send, so only a person can send it again");
        }
        return job.untilQuiet().isPositive()
                ? listLater(
                        closed,
                        Collections.min(List.of(poll(sinceLastSend), job.untilQuiet())),
                        "waiting until the last send can no longer take effect")
                : send(closed.newRound());
    }

    /** The gateway refunds no more than was captured. Other refunds do not count, since any of them may yet fail. */
    private boolean couldBeMadeTwice() {
        return 2 * job.refund().money().amount() <= job.captured();
    }

    private boolean listLater(RefundState closed, Duration wait, String reason) {
        return commit(closed, new NextStep.Later(wait, Priority.STATUS_CHECK, reason));
    }

    /** A quarter of the time waited so far, so that many slow refunds take little of the gateway's rate. */
    private static Duration poll(Duration waited) {
        return Duration.ofMillis(Math.clamp(waited.toMillis() / 4, MIN_POLL.toMillis(), MAX_POLL.toMillis()));
    }

    private boolean send(RefundState round) {
        if (shift.isEnding()) {
            return standBy();
        }
        // Only the attempt that sets the round's mark knows that no other send is on its way.
        boolean first = !round.mayHaveBeenSent();
        long markNanos = System.nanoTime();
        Optional<SendPermission> gate = write(round.mark(), NextStep.KEEP, true);
        if (!gate.equals(Optional.of(SendPermission.GRANTED))) {
            return gate.isPresent() && standBy();
        }
        if (System.nanoTime() - markNanos > MAX_DELAY.toNanos()) {
            return retry(progress.unclear(), "the worker stood still before the send");
        }
        return switch (shift.gateway().refund(job.refund(), job.intent(), progress.round())) {
            case Refunded refunded -> follow(refunded.refund());
            case Invalid invalid -> refused(first, invalid.failure());
            case Declined declined -> refused(first, declined.failure());
            case NotNow notNow ->
                retry(first ? progress.unmark(notNow.stored()) : progress.unclear(), "refund: " + notNow.reason());
            case Unclear unclear ->
                retry(unclear.stored() ? progress.close() : progress.unclear(), "refund: " + unclear.reason());
        };
    }

    /** A later send may be refused precisely because an earlier one has taken effect. */
    private boolean refused(boolean first, Failure failure) {
        if (!first || progress.mayCompleteLate()) {
            return retry(progress.close(), "refund: a repeated send was refused");
        }
        BooleanSupplier fail = () -> commit(progress.fail(failure), NextStep.FINISH);
        return progress.round() == 0 ? fail.getAsBoolean() : lookFor(fail);
    }

    private boolean follow(GatewayRefund seen) {
        if (seen.status() == Status.PROCESSING) {
            return commit(
                    progress.follow(seen),
                    new NextStep.Later(
                            poll(Duration.between(job.refund().createdAt(), claimedAt)), Priority.STATUS_CHECK, null));
        }
        return commit(progress.follow(seen), NextStep.FINISH);
    }

    /** A send that may be on its way is still looked for during a pause. */
    private boolean standBy() {
        return progress.mayHaveBeenSent()
                ? retry(progress, "it cannot go on while money is held")
                : commit(progress, shift.standBy(Priority.INTERACTIVE));
    }

    private boolean retry(RefundState next, String reason) {
        Priority priority = next.mayHaveBeenSent() || next.reference() != null ? Priority.STATUS_CHECK : Priority.INTERACTIVE;
        return commit(next, shift.retry(lease, priority, job.refund().id() + " is " + next.status(), reason));
    }

    private boolean commit(RefundState after, NextStep next) {
        return write(after, next, false)
                .map(gate -> gate == SendPermission.GRANTED || standBy())
                .orElse(false);
    }

    private Optional<SendPermission> write(RefundState after, NextStep next, boolean sends) {
        Write write = new Write(lease, job.paymentSeq(), version, progress, after, next, sends);
        Optional<SendPermission> gate = writes.writeIfLeased(write);
        if (gate.equals(Optional.of(SendPermission.GRANTED)) && write.alters()) {
            progress = after;
            version++;
        }
        return gate;
    }
}
