package dev.payonce.core.charges;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import dev.payonce.schema.generated.enums.PaymentAction;
import org.jspecify.annotations.Nullable;

/**
 * How far a payment has come at the gateway: the part of it that a worker changes.
 *
 * @param createRound part of the create's idempotency key
 * @param intent the one intent that may ever be confirmed for this payment
 * @param confirmMayHaveBeenSent the mark, which is committed before each confirm
 * @param requested what the client has asked for
 * @param failure why it failed or, before that, why its intent is being canceled
 * @param captured what the gateway took, in the write that records the success
 */
public record ChargeState(
        Status status,
        int createRound,
        @Nullable String intent,
        boolean confirmMayHaveBeenSent,
        @Nullable PaymentAction requested,
        @Nullable Failure failure,
        long captured) {

    public ChargeState {
        require(!confirmMayHaveBeenSent || intent != null, "A marked payment needs an intent.");
        require(
                confirmMayHaveBeenSent
                        || !(status == Status.UNKNOWN || status == Status.AUTHORIZED || status == Status.SUCCEEDED),
                "Only a marked payment can have been charged.");
        require(status != Status.FAILED || failure != null, "A failure has its reason.");
    }

    /** A confirm or a capture is about to be sent. */
    public ChargeState mark() {
        return new ChargeState(status, createRound, intent, true, requested, failure, 0);
    }

    /** Stores the intent, unless one is stored already. A {@code pending} payment becomes {@code processing}. */
    public ChargeState withIntent(String created) {
        return new ChargeState(
                started(),
                createRound,
                requireNonNullElse(intent, created),
                confirmMayHaveBeenSent,
                requested,
                failure,
                0);
    }

    /** The gateway refused the only confirm that was sent, without acting on it. */
    public ChargeState unmark() {
        return new ChargeState(status, createRound, intent, false, requested, failure, 0);
    }

    /** The create did not get through. If the gateway has stored its error, the old key would only replay it. */
    public ChargeState createAgain(boolean withNewKey) {
        return new ChargeState(
                started(), createRound + (withNewKey ? 1 : 0), intent, confirmMayHaveBeenSent, requested, failure, 0);
    }

    /** Becomes {@code unknown}, since money may have moved. An authorized payment stays {@code authorized}. */
    public ChargeState unknown() {
        return status == Status.AUTHORIZED ? this : become(Status.UNKNOWN, failure);
    }

    /** The intent is to be canceled. The first reason stands. */
    public ChargeState withCancelReason(Failure reason) {
        return become(status, requireNonNullElse(failure, reason));
    }

    /** As if the client had canceled this payment, because it has canceled its batch. */
    public ChargeState withCancelRequested() {
        return new ChargeState(status, createRound, intent, confirmMayHaveBeenSent, PaymentAction.cancel, failure, 0);
    }

    public boolean intentIsToBeCanceled() {
        return failure != null || requested == PaymentAction.cancel;
    }

    public boolean hasEndedUnpaid() {
        return Status.UNPAID.contains(status);
    }

    public ChargeState authorize() {
        return become(Status.AUTHORIZED, failure);
    }

    public ChargeState succeed(long amount) {
        return new ChargeState(Status.SUCCEEDED, createRound, intent, confirmMayHaveBeenSent, requested, null, amount);
    }

    /** No money moved and none will. Becomes {@code canceled} if the client asked, and otherwise {@code failed}. */
    public ChargeState end(Failure reason) {
        return requested == PaymentAction.cancel
                ? cancel()
                : become(Status.FAILED, requireNonNullElse(failure, reason));
    }

    public ChargeState cancel() {
        return withCancelRequested().become(Status.CANCELED, null);
    }

    private Status started() {
        return status == Status.PENDING ? Status.PROCESSING : status;
    }

    private ChargeState become(Status next, @Nullable Failure reason) {
        return new ChargeState(next, createRound, intent, confirmMayHaveBeenSent, requested, reason, 0);
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new IllegalStateException(rule);
        }
    }
}
