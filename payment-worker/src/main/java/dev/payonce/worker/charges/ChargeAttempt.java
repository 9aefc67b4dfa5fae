package dev.payonce.worker.charges;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.charges.ChargeState;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.ChargeUpdate;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.gateway.Answer.Canceled;
import dev.payonce.core.gateway.Answer.Charged;
import dev.payonce.core.gateway.Answer.Declined;
import dev.payonce.core.gateway.Answer.Held;
import dev.payonce.core.gateway.Answer.Intent;
import dev.payonce.core.gateway.Answer.Invalid;
import dev.payonce.core.gateway.Answer.NotNow;
import dev.payonce.core.gateway.Answer.Pending;
import dev.payonce.core.gateway.Answer.Stuck;
import dev.payonce.core.gateway.Answer.Trouble;
import dev.payonce.core.gateway.Answer.Unclear;
import dev.payonce.core.gateway.Answer.Unconfirmed;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import dev.payonce.worker.attempts.AttemptContext;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One try at a payment: create an intent, commit its id with the mark, confirm it, commit what the gateway said.
 *
 * <p>The gateway forgets an idempotency key after a day but never charges an intent twice, so the committed intent is
 * what keeps the charge single. Each {@link #write} is one fenced commit, and none is open during a call. The steps
 * return false once the fence has refused a write.
 */
public final class ChargeAttempt {

    /** An authorization is read when it lapses, and meanwhile daily. Hourly, if the gateway has not said when that is. */
    private static final Duration HOLD_CHECK = Duration.ofDays(1);

    private static final Duration BLIND_HOLD_CHECK = Duration.ofHours(1);

    /** An intent that a restore holds is still read, since a confirm from before the restore may land. */
    private static final Duration MIN_HELD_POLL = Duration.ofSeconds(2);

    private static final Duration MAX_HELD_POLL = Duration.ofMinutes(1);

    private final ChargeStore charges;
    private final AttemptContext shift;
    private final Gateway gateway;
    private final Claim claim;
    private final ChargeRequest order;
    private ChargeState progress;
    private boolean leftIntentOpen;

    public ChargeAttempt(ChargeStore charges, AttemptContext shift, Claim claim) {
        this.charges = charges;
        this.shift = shift;
        this.gateway = shift.gateway();
        this.claim = claim;
        this.order = claim.order();
        this.progress = claim.progress();
    }

    public boolean run() {
        if (progress.confirmMayHaveBeenSent()) {
            return read();
        }
        return heed(claim.gate(), progress, () -> progress.intent() == null ? create() : confirm(intent()));
    }

    /** As last committed. */
    public ChargeState progress() {
        return progress;
    }

    /** Whether the payment has ended unpaid, and the lease is kept so that its intent can be canceled. */
    public boolean leftIntentOpen() {
        return leftIntentOpen;
    }

    /** No confirm has been sent, so a refusal is final and anything else is safe to try again. */
    private boolean create() {
        return switch (gateway.create(order, progress.createRound())) {
            case Unconfirmed intent -> confirm(intent.id());
            case Invalid invalid -> endUnpaid(progress.end(invalid.failure()));
            case Declined declined -> endUnpaid(progress.end(declined.failure()));
            case NotNow notNow -> retry(progress.createAgain(notNow.stored()), "create: " + notNow.reason());
            case Unclear unclear -> retry(progress.createAgain(unclear.stored()), "create: " + unclear.reason());
            case Intent _ -> retry(progress.createAgain(false), "create: the new intent does not await a confirm");
        };
    }

    private boolean confirm(String created) {
        // Only the attempt that sets the mark knows that no other confirm is on its way.
        boolean first = !progress.confirmMayHaveBeenSent();
        return moveMoney(progress.withIntent(created), () -> switch (gateway.confirm(order, intent())) {
            case Unconfirmed _ -> lookAgain("confirm: the intent is still unconfirmed");
            case Intent intent -> follow(intent);
            case Declined declined ->
                first ? endUnpaid(progress.end(declined.failure())) : stop(progress.withCancelReason(declined.failure()));
            case Invalid invalid -> stop(progress.withCancelReason(invalid.failure()));
            case NotNow notNow ->
                first
                        ? retry(progress.unmark(), "confirm: " + notNow.reason())
                        : lookAgain("confirm: " + notNow.reason());
            case Unclear unclear -> lookAgain("confirm: " + unclear.reason());
        });
    }

    private boolean capture() {
        return moveMoney(progress, () -> switch (gateway.capture(intent(), claim.toCapture())) {
            case Held _ -> lookAgain("capture: the amount is still only held");
            case Intent intent -> follow(intent);
            case Declined declined -> stop(progress.withCancelReason(declined.failure()));
            case Invalid invalid -> stop(progress.withCancelReason(invalid.failure()));
            case Trouble trouble -> lookAgain("capture: " + trouble.reason());
        });
    }

    private boolean read() {
        return switch (gateway.read(intent())) {
            case Intent intent -> follow(intent);
            case Trouble trouble -> lookAgain("read: " + trouble.reason());
        };
    }

    private boolean follow(Intent intent) {
        return switch (intent) {
            case Charged charged -> succeed(charged);
            case Canceled canceled -> commit(progress.end(canceled.failure()), NextStep.FINISH);
            case Stuck stuck -> stop(progress.withCancelReason(stuck.failure()));
            case Pending pending -> commit(progress, ProcessingWait.after(claim, pending));
            case Unconfirmed _, Held _ when progress.intentIsToBeCanceled() -> stop(progress);
            case Unconfirmed _ -> confirm(intent());
            case Held held -> progress.requested() == null ? authorize(held) : capture();
        };
    }

    /** Commits the mark before a confirm or a capture. The database may refuse it. */
    private boolean moveMoney(ChargeState unsent, BooleanSupplier call) {
        if (shift.isEnding()) {
            return standBy(unsent);
        }
        return write(unsent.mark(), NextStep.KEEP, true)
                .map(gate -> heed(gate, unsent, call))
                .orElse(false);
    }

    /** Unless the gate is open, it goes on from {@code unsent}. */
    private boolean heed(SendPermission gate, ChargeState unsent, BooleanSupplier ifOpen) {
        return switch (gate) {
            case GRANTED -> ifOpen.getAsBoolean();
            case PAUSED -> standBy(unsent);
            case HELD -> awaitRelease(unsent);
            case TOO_EARLY -> commit(unsent, new NextStep.Later(claim.untilScheduled(), claim.priority(), null));
            case EXPIRED ->
                unsent.confirmMayHaveBeenSent() ? stop(unsent.withCancelReason(Failure.EXPIRED)) : endUnpaid(unsent.end(Failure.EXPIRED));
            case BATCH_CANCELED -> unsent.confirmMayHaveBeenSent() ? stop(unsent.withCancelRequested()) : endUnpaid(unsent.cancel());
        };
    }

    /** An earlier confirm may still land, so the payment has ended only once its intent is canceled. */
    private boolean stop(ChargeState stopping) {
        return commit(stopping, NextStep.KEEP, () -> switch (gateway.cancel(intent())) {
            case Canceled canceled -> follow(canceled);
            case Charged charged -> follow(charged);
            case Intent _ -> lookAgain("cancel: the intent is unchanged");
            case Trouble trouble -> lookAgain("cancel: " + trouble.reason());
        });
    }

    /** The write is refused if the batch has been canceled meanwhile, and the authorization is then voided. */
    private boolean authorize(Held held) {
        Instant lapse = held.until();
        Duration wait = lapse == null || !lapse.isAfter(claim.claimedAt())
                ? BLIND_HOLD_CHECK
                : Collections.min(
                        List.of(Duration.between(claim.claimedAt(), lapse).plusSeconds(2), HOLD_CHECK));
        return commit(progress.authorize(), new NextStep.Later(wait, Priority.STATUS_CHECK, null));
    }

    /** If it has been refunded or disputed before we heard of the charge, the row stays for a {@link PaymentSync}. */
    private boolean succeed(Charged charged) {
        boolean moreToBook = charged.refunded() > 0 || charged.disputed();
        return commit(
                progress.succeed(charged.amount()),
                moreToBook ? new NextStep.Later(Duration.ZERO, Priority.STATUS_CHECK, null) : NextStep.FINISH);
    }

    /** No confirm of ours is on its way, so the outcome is reported before any intent is canceled. */
    private boolean endUnpaid(ChargeState unpaid) {
        return commit(unpaid, unpaid.intent() == null ? NextStep.FINISH : NextStep.KEEP, () -> {
            leftIntentOpen = unpaid.intent() != null;
            return true;
        });
    }

    /** A confirm that may be on its way is still looked for during a pause. */
    private boolean standBy(ChargeState unsent) {
        return (unsent.confirmMayHaveBeenSent() && unsent.status() != Status.AUTHORIZED)
                ? retry(unsent, "it cannot go on while money is held")
                : commit(unsent, shift.standBy(claim.priority()));
    }

    private boolean awaitRelease(ChargeState unsent) {
        long millis =
                Math.clamp(claim.unchangedFor().toMillis() / 4, MIN_HELD_POLL.toMillis(), MAX_HELD_POLL.toMillis());
        return commit(
                unsent,
                unsent.confirmMayHaveBeenSent()
                        ? new NextStep.Later(Duration.ofMillis(millis), Priority.STATUS_CHECK, null)
                        : new NextStep.Later(Duration.ZERO, Priority.HELD, null));
    }

    /** The money may have moved: only the gateway can say. */
    private boolean lookAgain(String reason) {
        return retry(progress.unclear(), reason);
    }

    private boolean retry(ChargeState next, String reason) {
        Priority priority = next.confirmMayHaveBeenSent() ? Priority.STATUS_CHECK : claim.priority();
        return commit(next, shift.retry(claim.lease(), priority, order.id() + " is " + next.status(), reason));
    }

    private boolean commit(ChargeState after, NextStep next) {
        return commit(after, next, () -> true);
    }

    private boolean commit(ChargeState after, NextStep next, BooleanSupplier ifWritten) {
        return write(after, next, false)
                .map(gate -> heed(gate, progress, ifWritten))
                .orElse(false);
    }

    private Optional<SendPermission> write(ChargeState after, NextStep next, boolean movesMoney) {
        Optional<SendPermission> gate =
                charges.writeIfLeased(new ChargeUpdate(claim.lease(), progress, after, next, movesMoney));
        if (gate.equals(Optional.of(SendPermission.GRANTED))) {
            progress = after;
        }
        return gate;
    }

    private String intent() {
        return requireNonNull(progress.intent());
    }
}
