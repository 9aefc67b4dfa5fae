package dev.payonce.api.console;

import dev.payonce.core.operations.PaymentHistories.History;
import dev.payonce.core.operations.PaymentHistories.Work;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Delay;
import dev.payonce.outbox.Priority;
import java.time.Instant;
import java.util.List;

/**
 * One of a payment's outbox rows in words: what waits, why, and until when.
 *
 * @param held whether the payment waits for the release of a restore
 */
record Wait(Payment payment, History history, Work work, Delays allDelays, boolean held, Instant now) {
    String subject() {
        if (work.refundId() != null) {
            return history.refunds().stream()
                    .filter(refund -> refund.id().toString().equals(work.refundId()))
                    .findFirst()
                    .map(refund -> "The refund of " + Formats.money(refund.money()))
                    .orElse("Refund " + Formats.shortId(work.refundId()));
        }
        return switch (payment.status()) {
            case PENDING, PROCESSING, UNKNOWN, AUTHORIZED ->
                payment.requested() == null ? "This payment" : "The " + payment.requested();
            case SUCCEEDED -> "A read from the gateway";
            case FAILED, CANCELED -> "The cancel of its intent at the gateway";
        };
    }

    /** Completes the subject. */
    String state() {
        if (isHeld()) {
            return "is held: the database has lost commits, and its cancel may be among them. Cancel it if it should "
                    + "not be charged. Otherwise it goes on once an operator releases the restore.";
        }
        if (work.state().equals("leased") && work.dueAt().isAfter(now)) {
            return "is with a worker right now.";
        }
        if (isPlanned()) {
            return plan();
        }
        String next = isDue() ? "as soon as a worker is free and the rate allows" : at(work.dueAt());
        if (work.failures() > 0) {
            String failed = work.failures() == 1 ? "1 try" : Formats.number(work.failures()) + " tries in a row";
            return "has failed " + failed + ". " + Formats.sentence(String.valueOf(work.lastError()))
                    + (delays().isEmpty() || !isDue() ? " The next try is " + next + "." : "");
        }
        if (!delays().isEmpty()) {
            return "is waiting.";
        }
        return isDue() && work.isWaiting()
                ? "has waited " + Formats.span(work.dueAt(), now) + " for its turn. It goes " + next + "."
                : "goes " + next + ".";
    }

    /** The pauses and outages that it waits for. */
    List<Delay> delays() {
        return isPlanned() ? List.of() : allDelays.at(work.priority());
    }

    boolean isTrouble() {
        return isHeld() || work.failures() > 0 || !delays().isEmpty();
    }

    /** Whether a retry would bring its next try forward. */
    boolean canRetry() {
        return !isHeld() && work.failures() > 0 && !isDue();
    }

    boolean isHeld() {
        return held && work.refundId() == null;
    }

    /** Empty unless the payment fails if it waits for too long. */
    String expiry() {
        Instant expiresAt = payment.request().timing().expiresAt();
        boolean canExpire = work.refundId() == null && Status.BEFORE_CONFIRM.contains(payment.status());
        return expiresAt == null || !canExpire
                ? ""
                : "Unless it has been sent by then, it expires " + at(expiresAt) + ".";
    }

    private boolean isDue() {
        return !work.isWaiting() || !work.dueAt().isAfter(now);
    }

    private boolean isPlanned() {
        return !isDue() && work.failures() == 0 && (isScheduled() || work.priority() == Priority.STATUS_CHECK.rank());
    }

    private boolean isScheduled() {
        Instant scheduledAt = payment.request().timing().scheduledAt();
        return payment.status() == Status.PENDING && scheduledAt != null && scheduledAt.isAfter(now);
    }

    private String plan() {
        if (isScheduled()) {
            return "is scheduled. It goes " + at(work.dueAt()) + ".";
        }
        boolean waitsForClient =
                work.refundId() == null && payment.status() == Status.AUTHORIZED && payment.requested() == null;
        String reason = waitsForClient
                ? "waits until its client captures or cancels it, or the authorization lapses."
                : "is still being processed by the gateway.";
        return reason + " It is read from the gateway again " + at(work.dueAt()) + ".";
    }

    private String at(Instant time) {
        return "at " + Formats.time(time) + ", in " + Formats.span(now, time);
    }
}
