package dev.payonce.core.charges;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Status;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * How far a payment has come at the gateway: the part of it that a worker changes.
 *
 * @param createRound part of the create's idempotency key
 * @param intent the one intent that may ever be confirmed for this payment
 * @param marked whether a confirm may have been sent
 * @param failure why it failed or, before that, why its intent is being canceled
 */
public record Progress(
        Status status,
        int createRound,
        @Nullable String intent,
        boolean marked,
        @Nullable Failure failure) {

    public Progress {
        require(!marked || intent != null, "A mark names its intent.");
        require(
                marked || !(status == Status.UNKNOWN || status == Status.AUTHORIZED || status == Status.SUCCEEDED),
                "Only a marked payment can have been charged.");
        require(status != Status.FAILED || failure != null, "A failure has its reason.");
    }

    /** Money is about to move. A stored intent is kept, whichever one was just created. */
    public Progress mark(String created) {
        return new Progress(started(), createRound, Objects.requireNonNullElse(intent, created), true, failure);
    }

    /** The only confirm that was sent was turned away unread. */
    public Progress unmark() {
        return new Progress(status, createRound, intent, false, failure);
    }

    /** The create did not get through. If the gateway has stored its error, the old key would only replay it. */
    public Progress createAgain(boolean withNewKey) {
        return new Progress(started(), createRound + (withNewKey ? 1 : 0), intent, marked, failure);
    }

    /** Money may have moved, and only the gateway can say. An authorization stays one. */
    public Progress unclear() {
        return status == Status.AUTHORIZED ? this : become(Status.UNKNOWN, failure);
    }

    /** The intent is to be canceled. The first reason stands. */
    public Progress stop(Failure reason) {
        return become(status, Objects.requireNonNullElse(failure, reason));
    }

    public boolean isStopping() {
        return failure != null;
    }

    public Progress authorize() {
        return become(Status.AUTHORIZED, failure);
    }

    public Progress succeed() {
        return become(Status.SUCCEEDED, null);
    }

    public Progress fail(Failure reason) {
        return become(Status.FAILED, Objects.requireNonNullElse(failure, reason));
    }

    private Status started() {
        return status == Status.PENDING ? Status.PROCESSING : status;
    }

    private Progress become(Status next, @Nullable Failure reason) {
        return new Progress(next, createRound, intent, marked, reason);
    }

    private static void require(boolean condition, String rule) {
        if (!condition) {
            throw new IllegalStateException(rule);
        }
    }
}
