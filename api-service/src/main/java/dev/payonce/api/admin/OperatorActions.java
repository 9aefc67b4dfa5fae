package dev.payonce.api.admin;

import static dev.payonce.core.operations.AuditLog.DONE;
import static java.util.Objects.requireNonNull;

import dev.payonce.api.http.Problems;
import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.money.AmountFormat;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Action;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operations.Syncs;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.store.PaymentActions;
import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.RefundIntake;
import dev.payonce.core.refunds.RefundRequest;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.restores.Restores;
import dev.payonce.outbox.LaneSwitches;
import dev.payonce.outbox.Pause;
import dev.payonce.platform.Polling;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Everything that an operator can do, from the console or the admin API. Each action is in the audit log. */
@Component
public record OperatorActions(
        AuditLog audit,
        LaneSwitches switches,
        PaymentActions payments,
        StatusChecks statusChecks,
        Payments storedPayments,
        Syncs syncs,
        RefundIntake refundIntake,
        Reconciliations reconciliations,
        Restores restores,
        Refunds refunds) {
    public static final int MAX_REASON = 1000;
    public static final int MAX_NAME = 255;

    /** False if that pause was in force already. */
    public boolean pause(Actor by, Pause pause, @Nullable String reason) {
        return audit.around(
                new Action(by, pause == Pause.BULK ? "gateway.pause_bulk" : "gateway.pause", null, reason),
                () -> switches.pause(pause, reason),
                began -> began ? DONE : "it was paused already");
    }

    /** As {@link LaneSwitches#resume}. */
    public Optional<Pause> resume(Actor by, @Nullable Pause named, @Nullable String reason) {
        return audit.around(
                new Action(by, named == Pause.BULK ? "gateway.resume_bulk" : "gateway.resume", null, reason),
                () -> switches.resume(named),
                ended -> ended.map(pause -> named == null && pause == Pause.BULK ? "ended the pause of bulk" : DONE)
                        .orElse("no pause was ended"));
    }

    public void setRate(Actor by, int rate) {
        audit.around(
                new Action(by, "gateway.set_rate", null, rate == 0 ? "no limit" : rate + " a second"),
                () -> switches.setRate(rate));
    }

    /** Returns the payment once it has ended, or after the timeout. Only the gateway can say that a void was in time. */
    public Payment cancel(Actor by, Payment payment, Duration timeout) {
        return audit.around(
                new Action(by, "payment.cancel", payment.id().toString(), null),
                () -> {
                    payments.cancel(payment);
                    return Polling.until(
                            timeout,
                            () -> storedPayments.bySeq(payment.seq()).orElseThrow(),
                            now -> now.status().isFinal());
                },
                now -> switch (now.status()) {
                    case CANCELED -> DONE;
                    case SUCCEEDED, FAILED -> "too late: it had " + now.status();
                    case PENDING, PROCESSING, UNKNOWN, AUTHORIZED -> "recorded, and left to a worker";
                });
    }

    /** False if nothing was waiting for its next try. */
    public boolean retryNow(Actor by, Payment payment) {
        return audit.around(
                new Action(by, "payment.retry", payment.id().toString(), null),
                () -> statusChecks.retryNow(payment.seq()) > 0,
                waited -> waited ? DONE : "nothing was waiting");
    }

    public Syncs.Result sync(Actor by, Payment payment, Duration timeout) {
        return audit.around(
                new Action(by, "payment.sync", payment.id().toString(), null),
                () -> syncs.sync(payment, timeout),
                result -> result.label().replace('_', ' '));
    }

    /** The request must have an amount. Its reason stays out of the audit log, from which nothing can be erased. */
    public RefundIntake.Accepted refund(Actor by, RefundRequest request) {
        Payment payment = request.payment();
        String amount = AmountFormat.of(
                requireNonNull(request.amount()), payment.request().money().currency());
        return audit.around(
                new Action(by, "payment.refund", payment.id().toString(), amount),
                () -> refundIntake.accept(request),
                accepted -> (accepted.replayed() ? "nothing new: it repeats " : "made ")
                        + accepted.refund().id());
    }

    Reconciliations.View reconcile(Actor by, Instant from, Instant to, boolean repair) {
        return audit.around(
                new Action(by, repair ? "reconciliation.repair" : "reconciliation.start", null, from + " to " + to),
                () -> reconciliations.request(from, to, repair),
                run -> "started " + run.id());
    }

    /** False if no open finding has this id. */
    public boolean resolveFinding(Actor by, String id, @Nullable String note) {
        return audit.around(
                new Action(by, "finding.resolve", id, note),
                () -> reconciliations.resolve(id),
                open -> open ? DONE : "refused: not open");
    }

    public Restores.View release(Actor by, String id) {
        Restores.View restore = restores.find(id).orElseThrow(() -> Problems.notFound("restore"));
        return audit.around(new Action(by, "restore.release", id, null), () -> restores.release(restore), _ -> DONE);
    }

    public void acceptKey(Actor by) {
        audit.around(new Action(by, "gateway.accept_key", null, null), switches::acceptKey);
    }

    public Refund resend(Actor by, String id) {
        Refund refund = RefundId.parse(id)
                .map(parsed -> refunds.byId(List.of(parsed)).get(parsed))
                .orElseThrow(() -> Problems.notFound("refund"));
        String paymentId = refund.paymentId().toString();
        audit.around(new Action(by, "refund.resend", paymentId, id), () -> refunds.resend(refund));
        return refunds.bySeq(refund.seq()).orElseThrow();
    }

    public void recordExport(Actor by, @Nullable String query) {
        audit.note(new Action(by, "payments.export", null, query));
    }
}
