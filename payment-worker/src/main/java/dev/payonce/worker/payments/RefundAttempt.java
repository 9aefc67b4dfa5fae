package dev.payonce.worker.payments;

import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.gateway.Answer.Declined;
import dev.payonce.core.gateway.Answer.Indeterminate;
import dev.payonce.core.gateway.Answer.Invalid;
import dev.payonce.core.gateway.Answer.RefundCreated;
import dev.payonce.core.gateway.Answer.TemporarilyRefused;
import dev.payonce.core.gateway.AttemptCalls;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.gateway.Operation;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.RefundState;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.core.refunds.RefundStore.Job;
import dev.payonce.core.refunds.RefundStore.Write;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.telemetry.Traces;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One try at a refund: list the intent's refunds, and send ours only if it is not among them. Each send follows a
 * committed mark, the flag that a send may have gone out. A round is the sends with one idempotency key.
 *
 * <p>A refund is a single call, so only that key prevents a second refund. A key is sent again for twelve hours, or
 * until the gateway stores an error for it. The next key is used only once the last send can no longer take effect, and
 * a list made after that time does not show it. The gateway can complete a 500 at any time, so after one, a refund that
 * is at most half the charge waits for an operator. Every step returns false if the lease was lost.
 */
final class RefundAttempt {
    /** A worker that froze for this long after its mark does not send: others time the wait for a new key from the mark. */
    private static final Duration MAX_DELAY_AFTER_MARK = RefundStore.QUIET_TIME.dividedBy(4);

    private static final Duration MIN_POLL = Duration.ofSeconds(1);
    private static final Duration MAX_POLL = Duration.ofHours(1);

    private final RefundStore store;
    private final Gateway gateway;
    private final RefundLists lists;
    private final Backoff backoff;
    private final BooleanSupplier shuttingDown;
    private final Claim claim;
    private final Job job;
    private RefundState state;
    private int version;

    RefundAttempt(
            RefundStore store,
            Gateway gateway,
            RefundLists lists,
            Backoff backoff,
            BooleanSupplier shuttingDown,
            Claim claim,
            Job job) {
        this.store = store;
        this.gateway = gateway;
        this.lists = lists;
        this.backoff = backoff;
        this.shuttingDown = shuttingDown;
        this.claim = claim;
        this.job = job;
        this.state = job.state();
        this.version = job.refund().version();
    }

    boolean run() {
        Traces.tag("refund_id", job.refund().id());
        Traces.tag("payment_id", job.refund().paymentId());
        return findAtGateway(this::notListed);
    }

    private boolean findAtGateway(BooleanSupplier ifNotListed) {
        List<GatewayRefund> listed;
        try {
            listed = lists.of(job.intent());
        } catch (GatewayLists.Unreadable e) {
            return retry(state.unknown(), "list: " + e.getMessage());
        }
        // If two carry our id, prefer the one that has not failed.
        return listed.stream()
                .filter(found -> found.is(job.refund()))
                .min(Comparator.comparing(found -> found.status() == Status.FAILED))
                .map(this::recordAnswer)
                .orElseGet(ifNotListed::getAsBoolean);
    }

    private boolean notListed() {
        if (state.reference() != null) {
            return retry(state, "the gateway no longer lists it");
        }
        if (!state.keySpent() && !job.aged()) {
            return send(state);
        }
        RefundState closed = state.spendKey();
        Duration wait = pollInterval(RefundStore.QUIET_TIME.minus(job.untilQuiet()));
        if (couldBeMadeTwice()) {
            return listLater(
                    closed, wait, "the gateway may yet complete the last send, so only a person can send it again");
        }
        if (job.untilQuiet().isPositive()) {
            wait = Collections.min(List.of(wait, job.untilQuiet()));
            return listLater(closed, wait, "waiting until the last send can no longer take effect");
        }
        return send(closed.newRound());
    }

    /** The gateway refunds no more than was captured. Other refunds do not count, since any of them may yet fail. */
    private boolean couldBeMadeTwice() {
        return 2 * job.refund().money().amount() <= job.captured();
    }

    private boolean listLater(RefundState closed, Duration wait, String reason) {
        return commit(closed, new NextStep.Later(wait, Priority.STATUS_CHECK, reason));
    }

    /** A quarter of the time waited so far, so that many slow refunds take little of the gateway's rate. */
    private static Duration pollInterval(Duration waited) {
        return Backoff.clamp(waited.dividedBy(4), MIN_POLL, MAX_POLL);
    }

    private boolean send(RefundState round) {
        AttemptCalls.awaitTurn(Operation.REFUND);
        if (shuttingDown.getAsBoolean()) {
            return postpone();
        }
        // Only the attempt that sets the round's mark knows that no other send is on its way.
        boolean first = !round.mayHaveBeenSent();
        long markNanos = System.nanoTime();
        Optional<SendPermission> permission = write(round.mark(), NextStep.KEEP, true);
        if (!permission.equals(Optional.of(SendPermission.GRANTED))) {
            return permission.isPresent() && postpone();
        }
        if (System.nanoTime() - markNanos > MAX_DELAY_AFTER_MARK.toNanos()) {
            return retry(state.unknown(), "the worker stood still before the send");
        }
        return switch (gateway.refund(job.refund(), job.intent(), state.round())) {
            case RefundCreated created -> recordAnswer(created.refund());
            case Invalid invalid -> refused(first, invalid.failure());
            case Declined declined -> refused(first, declined.failure());
            case TemporarilyRefused error ->
                retry(first ? state.unmark(error.keySpent()) : state.unknown(), "refund: " + error.reason());
            case Indeterminate error ->
                retry(error.keySpent() ? state.spendKey() : state.unknown(), "refund: " + error.reason());
        };
    }

    /** A later send may be refused precisely because an earlier one has taken effect. */
    private boolean refused(boolean first, Failure failure) {
        if (!first || state.mayCompleteLate()) {
            return retry(state.spendKey(), "refund: a repeated send was refused");
        }
        BooleanSupplier fail = () -> commit(state.fail(failure), NextStep.FINISH);
        return state.round() == 0 ? fail.getAsBoolean() : findAtGateway(fail);
    }

    private boolean recordAnswer(GatewayRefund found) {
        // If a restore has lost a refund of all that was left, its replay may have been accepted with another amount.
        boolean differs = found.amount() != job.refund().money().amount();
        if (differs && state.reference() == null && !store.correctAmount(job, version++, found)) {
            return false;
        }
        Duration wait = pollInterval(Duration.between(job.refund().createdAt(), claim.claimedAt()));
        boolean pending = found.status() == Status.PROCESSING;
        return commit(state.follow(found), pending ? Backoff.statusCheckIn(wait) : NextStep.FINISH);
    }

    /** For a pause or a shutdown. If a send may be on its way, the status checks continue meanwhile. */
    private boolean postpone() {
        return state.mayHaveBeenSent()
                ? retry(state, "it cannot go on during a pause or a shutdown")
                : commit(state, Backoff.duringPause(Priority.INTERACTIVE));
    }

    private boolean retry(RefundState next, String reason) {
        Priority priority =
                next.mayHaveBeenSent() || next.reference() != null ? Priority.STATUS_CHECK : Priority.INTERACTIVE;
        String summary = job.refund().id() + " is " + next.status();
        return commit(next, backoff.afterFailure(claim.lease(), priority, summary, reason));
    }

    private boolean commit(RefundState after, NextStep next) {
        return write(after, next, false)
                .map(permission -> permission == SendPermission.GRANTED || postpone())
                .orElse(false);
    }

    private Optional<SendPermission> write(RefundState after, NextStep next, boolean sends) {
        Write write = new Write(claim.lease(), job.paymentSeq(), version, state, after, next, sends);
        Optional<SendPermission> permission = store.writeIfLeased(write);
        if (permission.equals(Optional.of(SendPermission.GRANTED)) && write.alters()) {
            state = after;
            version++;
        }
        return permission;
    }
}
