package dev.payonce.api.admin;

import static dev.payonce.core.operations.AuditLog.DONE;

import dev.payonce.api.http.Problems;
import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Action;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.store.PaymentActions;
import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.restores.Restores;
import dev.payonce.outbox.LaneSwitches;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Everything that an operator can do, from the console or the admin API. Each action is in the audit log. */
@Component
public record OperatorActions(
        AuditLog audit,
        LaneSwitches switches,
        PaymentActions payments,
        StatusChecks statusChecks,
        Reconciliations reconciliations,
        Restores restores,
        Refunds refunds) {
    public static final int MAX_REASON = 1000;
    public static final int MAX_NAME = 255;

    private static final Duration POLL = Duration.ofMillis(50);

    public void pause(Actor by, boolean bulkOnly, @Nullable String reason) {
        audit.around(
                new Action(by, bulkOnly ? "gateway.pause_bulk" : "gateway.pause", null, reason),
                () -> switches.pause(bulkOnly, reason));
    }

    public void resume(Actor by, boolean bulkOnly, @Nullable String reason) {
        audit.around(
                new Action(by, bulkOnly ? "gateway.resume_bulk" : "gateway.resume", null, reason),
                () -> switches.resume(bulkOnly));
    }

    public void setRate(Actor by, int rate) {
        audit.around(
                new Action(by, "gateway.set_rate", null, rate == 0 ? "no limit" : rate + " a second"),
                () -> switches.setRate(rate));
    }

    public void cancel(Actor by, Payment payment) {
        audit.around(
                new Action(by, "payment.cancel", payment.id().toString(), null),
                () -> payments.cancel(payment),
                _ -> DONE);
    }

    public void retryNow(Actor by, Payment payment) {
        audit.around(
                new Action(by, "payment.retry", payment.id().toString(), null),
                () -> statusChecks.retryNow(payment.seq()),
                waiting -> waiting > 0 ? DONE : "nothing was waiting");
    }

    /** Returns whether a worker has read the payment from the gateway before the timeout. */
    public boolean sync(Actor by, Payment payment, Duration timeout) throws InterruptedException {
        audit.around(new Action(by, "payment.sync", payment.id().toString(), null), () -> {
            statusChecks.request(List.of(payment.seq()));
            statusChecks.retryNow(payment.seq());
        });
        long start = System.nanoTime();
        boolean busy = true;
        while (busy && System.nanoTime() - start < timeout.toNanos()) {
            Thread.sleep(POLL);
            busy = statusChecks.isBeingRead(payment.seq());
        }
        return !busy;
    }

    Reconciliations.View reconcile(Actor by, Instant from, Instant to, boolean repair) {
        return audit.around(
                new Action(by, repair ? "reconciliation.repair" : "reconciliation.start", null, from + " to " + to),
                () -> reconciliations.request(from, to, repair),
                run -> "started " + run.id());
    }

    public void resolveFinding(Actor by, String id, @Nullable String note) {
        boolean found = audit.around(
                new Action(by, "finding.resolve", id, note),
                () -> reconciliations.resolve(id),
                open -> open ? DONE : "refused: not open");
        if (!found) {
            throw Problems.notFound("open finding");
        }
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
