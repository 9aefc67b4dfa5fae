package dev.payonce.worker.payments;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.charges.ChargeState;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.ChargeUpdate;
import dev.payonce.core.charges.ClaimedPayment;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.gateway.Answer.Authorized;
import dev.payonce.core.gateway.Answer.CallError;
import dev.payonce.core.gateway.Answer.Canceled;
import dev.payonce.core.gateway.Answer.Charged;
import dev.payonce.core.gateway.Answer.Declined;
import dev.payonce.core.gateway.Answer.Indeterminate;
import dev.payonce.core.gateway.Answer.Intent;
import dev.payonce.core.gateway.Answer.Invalid;
import dev.payonce.core.gateway.Answer.NeedsCardholder;
import dev.payonce.core.gateway.Answer.Processing;
import dev.payonce.core.gateway.Answer.TemporarilyRefused;
import dev.payonce.core.gateway.Answer.Unconfirmed;
import dev.payonce.core.gateway.AttemptCalls;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.Operation;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;

/**
 * One try at a payment: create an intent, commit its id with the mark, confirm it, commit what the gateway said. The
 * mark is the flag that a confirm may have been sent. An attempt that finds it reads the intent before anything else.
 *
 * <p>The gateway forgets an idempotency key after a day but never charges an intent twice, so the committed intent is
 * what prevents a second charge. Each {@link #write} is one commit, and no transaction is open during a call. Every
 * step returns false if a write was refused because the lease was lost.
 */
public final class ChargeAttempt {
    /** An authorization is read when it lapses, and daily until then. */
    private static final Duration AUTHORIZATION_CHECK = Duration.ofDays(1);

    private static final Duration CHECK_IF_LAPSE_IS_UNKNOWN = Duration.ofHours(1);

    /** The intent of a payment that a restore holds is still read, since a confirm from before the restore may land. */
    private static final Duration MIN_HELD_POLL = Duration.ofSeconds(2);

    private static final Duration MAX_HELD_POLL = Duration.ofMinutes(1);

    private final ChargeStore store;
    private final Gateway gateway;
    private final Backoff backoff;
    private final BooleanSupplier shuttingDown;
    private final ClaimedPayment payment;
    private final ChargeRequest request;
    private ChargeState state;
    private boolean leftIntentOpen;

    public ChargeAttempt(
            ChargeStore store, Gateway gateway, Backoff backoff, BooleanSupplier shuttingDown, ClaimedPayment payment) {
        this.store = store;
        this.gateway = gateway;
        this.backoff = backoff;
        this.shuttingDown = shuttingDown;
        this.payment = payment;
        this.request = payment.request();
        this.state = payment.state();
    }

    public boolean run() {
        if (state.confirmMayHaveBeenSent()) {
            return checkStatus();
        }
        return ifPermitted(payment.permission(), state, () -> state.intent() == null ? create() : confirm(intent()));
    }

    /** The state that was last committed. */
    ChargeState state() {
        return state;
    }

    /** Whether the payment has ended unpaid, and the lease is kept so that its intent can be canceled. */
    boolean leftIntentOpen() {
        return leftIntentOpen;
    }

    /** No confirm has been sent, so a refusal is final and anything else is safe to try again. */
    private boolean create() {
        return switch (gateway.create(request, state.createRound())) {
            case Unconfirmed intent -> confirm(intent.id());
            case Invalid invalid -> endUnpaid(state.end(invalid.failure()));
            case Declined declined -> endUnpaid(state.end(declined.failure()));
            case TemporarilyRefused error -> retry(state.createAgain(error.keySpent()), "create: " + error.reason());
            case Indeterminate error -> retry(state.createAgain(error.keySpent()), "create: " + error.reason());
            case Intent _ -> retry(state.createAgain(false), "create: the new intent does not await a confirm");
        };
    }

    private boolean confirm(String created) {
        // Only the attempt that sets the mark knows that no other confirm is on its way.
        boolean first = !state.confirmMayHaveBeenSent();
        return markThenSend(Operation.CONFIRM, state.withIntent(created), () -> switch (gateway.confirm(
                request, intent())) {
            case Unconfirmed _ -> checkLater("confirm: the intent is still unconfirmed");
            case Intent intent -> actOn(intent);
            case Declined declined when first -> endUnpaid(state.end(declined.failure()));
            case Declined declined -> cancelIntent(state.withCancelReason(declined.failure()));
            case Invalid invalid -> cancelIntent(state.withCancelReason(invalid.failure()));
            case TemporarilyRefused error when first -> retry(state.unmark(), "confirm: " + error.reason());
            case TemporarilyRefused error -> checkLater("confirm: " + error.reason());
            case Indeterminate error -> checkLater("confirm: " + error.reason());
        });
    }

    private boolean capture() {
        return markThenSend(Operation.CAPTURE, state, () -> switch (gateway.capture(intent(), payment.toCapture())) {
            case Authorized _ -> checkLater("capture: the amount is still only held");
            case Intent intent -> actOn(intent);
            case Declined declined -> cancelIntent(state.withCancelReason(declined.failure()));
            case Invalid invalid -> cancelIntent(state.withCancelReason(invalid.failure()));
            case CallError error -> checkLater("capture: " + error.reason());
        });
    }

    private boolean checkStatus() {
        return switch (gateway.read(intent())) {
            case Intent intent -> actOn(intent);
            case CallError error -> checkLater("read: " + error.reason());
        };
    }

    private boolean actOn(Intent intent) {
        return switch (intent) {
            case Charged charged -> succeed(charged);
            case Canceled canceled -> commit(state.end(canceled.failure()), NextStep.FINISH);
            case NeedsCardholder needs -> cancelIntent(state.withCancelReason(needs.failure()));
            case Processing processing -> commit(state, Backoff.whileProcessing(payment, processing));
            case Unconfirmed _, Authorized _ when state.intentIsToBeCanceled() -> cancelIntent(state);
            case Unconfirmed _ -> confirm(intent());
            case Authorized authorized -> state.requested() == null ? recordAuthorization(authorized) : capture();
        };
    }

    /** Commits the mark and then sends a confirm or a capture, unless the database denies permission to send. */
    private boolean markThenSend(Operation operation, ChargeState unsent, BooleanSupplier send) {
        AttemptCalls.awaitTurn(operation);
        if (shuttingDown.getAsBoolean()) {
            return postpone(unsent);
        }
        return write(unsent.mark(), NextStep.KEEP, true)
                .map(permission -> ifPermitted(permission, unsent, send))
                .orElse(false);
    }

    /** Runs the step if money may move. Otherwise the payment waits or ends, from the state {@code unsent}. */
    private boolean ifPermitted(SendPermission permission, ChargeState unsent, BooleanSupplier step) {
        return switch (permission) {
            case GRANTED -> step.getAsBoolean();
            case PAUSED -> postpone(unsent);
            case HELD -> awaitRelease(unsent);
            case TOO_EARLY -> commit(unsent, new NextStep.Later(payment.untilScheduled(), payment.priority(), null));
            case EXPIRED ->
                unsent.confirmMayHaveBeenSent()
                        ? cancelIntent(unsent.withCancelReason(Failure.EXPIRED))
                        : endUnpaid(unsent.end(Failure.EXPIRED));
            case BATCH_CANCELED ->
                unsent.confirmMayHaveBeenSent()
                        ? cancelIntent(unsent.withCancelRequested())
                        : endUnpaid(unsent.cancel());
        };
    }

    /** Commits the reason first. An earlier confirm may still land, so the payment ends only with its intent. */
    private boolean cancelIntent(ChargeState withReason) {
        return commit(withReason, NextStep.KEEP, () -> switch (gateway.cancel(intent())) {
            case Canceled canceled -> actOn(canceled);
            case Charged charged -> actOn(charged);
            case Intent _ -> checkLater("cancel: the intent is unchanged");
            case CallError error -> checkLater("cancel: " + error.reason());
        });
    }

    /** The write is refused if the batch has been canceled meanwhile, and the authorization is then voided. */
    private boolean recordAuthorization(Authorized authorized) {
        Instant lapse = authorized.lapsesAt();
        Duration wait = lapse == null || !lapse.isAfter(payment.claimedAt())
                ? CHECK_IF_LAPSE_IS_UNKNOWN
                : Collections.min(
                        List.of(Duration.between(payment.claimedAt(), lapse).plusSeconds(2), AUTHORIZATION_CHECK));
        return commit(state.authorize(), Backoff.statusCheckIn(wait));
    }

    /** If the charge has been refunded or disputed already, the row stays so that the next attempt records that. */
    private boolean succeed(Charged charged) {
        boolean changedSince = charged.refunded() > 0 || charged.disputed();
        return commit(
                state.succeed(charged.amount()), changedSince ? Backoff.statusCheckIn(Duration.ZERO) : NextStep.FINISH);
    }

    /** No confirm of ours is on its way, so the outcome is reported before any intent is canceled. */
    private boolean endUnpaid(ChargeState unpaid) {
        return commit(unpaid, unpaid.intent() == null ? NextStep.FINISH : NextStep.KEEP, () -> {
            leftIntentOpen = unpaid.intent() != null;
            return true;
        });
    }

    /** For a pause or a shutdown. If a confirm may be on its way, the status checks continue meanwhile. */
    private boolean postpone(ChargeState unsent) {
        return (unsent.confirmMayHaveBeenSent() && unsent.status() != Status.AUTHORIZED)
                ? retry(unsent, "it cannot go on during a pause or a shutdown")
                : commit(unsent, Backoff.duringPause(payment.priority()));
    }

    /** A restore holds the payment until an operator releases it. */
    private boolean awaitRelease(ChargeState unsent) {
        Duration poll = Backoff.clamp(payment.unchangedFor().dividedBy(4), MIN_HELD_POLL, MAX_HELD_POLL);
        return commit(
                unsent,
                unsent.confirmMayHaveBeenSent()
                        ? Backoff.statusCheckIn(poll)
                        : new NextStep.Later(Duration.ZERO, Priority.HELD, null));
    }

    /** Money may have moved, and only the gateway can say. The next attempt finds the mark and reads the intent. */
    private boolean checkLater(String reason) {
        return retry(state.unknown(), reason);
    }

    private boolean retry(ChargeState next, String reason) {
        Priority priority = next.confirmMayHaveBeenSent() ? Priority.STATUS_CHECK : payment.priority();
        return commit(
                next, backoff.afterFailure(payment.lease(), priority, request.id() + " is " + next.status(), reason));
    }

    private boolean commit(ChargeState after, NextStep next) {
        return commit(after, next, () -> true);
    }

    private boolean commit(ChargeState after, NextStep next, BooleanSupplier ifWritten) {
        return write(after, next, false)
                .map(permission -> ifPermitted(permission, state, ifWritten))
                .orElse(false);
    }

    /** Writes nothing unless it returns {@code GRANTED}. Empty if the lease was lost. */
    private Optional<SendPermission> write(ChargeState after, NextStep next, boolean movesMoney) {
        var permission = store.writeIfLeased(new ChargeUpdate(payment.lease(), state, after, next, movesMoney));
        if (permission.equals(Optional.of(SendPermission.GRANTED))) {
            state = after;
        }
        return permission;
    }

    private String intent() {
        return requireNonNull(state.intent());
    }
}
