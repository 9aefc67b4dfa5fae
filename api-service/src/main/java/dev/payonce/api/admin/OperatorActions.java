package dev.payonce.api.admin;

import static dev.payonce.core.operations.AuditLog.DONE;

import dev.payonce.api.http.Problem;
import dev.payonce.core.accounts.Accounts;
import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentActions;
import dev.payonce.core.reconciliation.Reconciliations;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.RefundId;
import dev.payonce.core.refunds.RefundResends;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.core.restores.KnownIntents;
import dev.payonce.core.restores.Restores;
import dev.payonce.outbox.Pace;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Everything that an operator can do, from the console or the admin API. Each action is in the audit log. */
@Component
public record OperatorActions(
        OperatorCredentials operator,
        AuditLog audit,
        Pace pace,
        Accounts accounts,
        PaymentActions actions,
        StatusChecks wakes,

        Reconciliations reconciliations,
        Restores restores,
        KnownIntents knownIntents,
        Refunds refunds,
        RefundResends resends) {
    public static final int MAX_REASON = 1000;
    public static final int MAX_NAME = 255;

    private static final Duration POLL = Duration.ofMillis(50);

    public void pause(HttpServletRequest by, boolean bulkOnly, @Nullable String reason) {
        audit.around(
                deed(by, bulkOnly ? "gateway.pause_bulk" : "gateway.pause", null, reason),
                () -> pace.pause(bulkOnly, reason));
    }

    public void resume(HttpServletRequest by, boolean bulkOnly, @Nullable String reason) {
        audit.around(
                deed(by, bulkOnly ? "gateway.resume_bulk" : "gateway.resume", null, reason),
                () -> pace.resume(bulkOnly));
    }

    public void setRate(HttpServletRequest by, int rate) {
        audit.around(
                deed(by, "gateway.set_rate", null, rate == 0 ? "no limit" : rate + " a second"),
                () -> pace.setRate(rate));
    }

    public Accounts.NewAccount createAccount(HttpServletRequest by, String name) {
        return audit.around(
                deed(by, "account.create", null, name), () -> accounts.create(name), made -> "made " + made.id());
    }

    public Accounts.NewKey addKey(HttpServletRequest by, Accounts.Account account) {
        return audit.around(
                deed(by, "key.create", account.id(), null),
                () -> accounts.addKey(account.seq()),
                made -> "made " + made.id());
    }

    public Accounts.Key revokeKey(HttpServletRequest by, Accounts.Account account, String keyId) {
        return audit.around(
                        deed(by, "key.revoke", account.id(), keyId),
                        () -> accounts.revoke(account.seq(), keyId),
                        key -> key.isPresent() ? DONE : "refused: no such key")
                .orElseThrow(() -> Problem.notFound("key"));
    }

    public void cancel(HttpServletRequest by, Payment payment) {
        audit.around(
                deed(by, "payment.cancel", payment.id().toString(), null), () -> actions.cancel(payment), _ -> DONE);
    }

    public void retryNow(HttpServletRequest by, Payment payment) {
        audit.around(
                deed(by, "payment.retry", payment.id().toString(), null),
                () -> wakes.retryNow(payment.seq()),
                waiting -> waiting > 0 ? DONE : "nothing was waiting");
    }

    /** Returns whether a worker has read the payment from the gateway within the time. */
    public boolean sync(HttpServletRequest by, Payment payment, Duration patience) throws InterruptedException {
        audit.around(deed(by, "payment.sync", payment.id().toString(), null), () -> {
            wakes.payments(List.of(payment.seq()));
            wakes.retryNow(payment.seq());
        });
        long start = System.nanoTime();
        boolean busy = true;
        while (busy && System.nanoTime() - start < patience.toNanos()) {
            Thread.sleep(POLL);
            busy = wakes.isBeingRead(payment.seq());
        }
        return !busy;
    }

    public Reconciliations.View reconcile(HttpServletRequest by, Instant from, Instant to, boolean repair) {
        return audit.around(
                deed(by, repair ? "reconciliation.repair" : "reconciliation.start", null, from + " to " + to),
                () -> reconciliations.request(from, to, repair),
                run -> "started " + run.id());
    }

    public void resolveFinding(HttpServletRequest by, String id, @Nullable String note) {
        boolean found = audit.around(
                deed(by, "finding.resolve", id, note),
                () -> reconciliations.resolve(id),
                open -> open ? DONE : "refused: not open");
        if (!found) {
            throw Problem.notFound("open finding");
        }
    }

    public Restores.View release(HttpServletRequest by, String id) {
        Restores.View restore = restores.find(id).orElseThrow(() -> Problem.notFound("restore"));
        return audit.around(deed(by, "restore.release", id, null), () -> restores.release(restore), _ -> DONE);
    }

    public void acceptKey(HttpServletRequest by) {
        audit.around(deed(by, "gateway.accept_key", null, null), knownIntents::acceptKey);
    }

    public Refund resend(HttpServletRequest by, String id) {
        Refund refund = RefundId.parse(id)
                .map(parsed -> refunds.byId(List.of(parsed)).get(parsed))
                .orElseThrow(() -> Problem.notFound("refund"));
        audit.around(
                deed(
                        by,
                        "refund.resend",
                        refund.paymentId().toString(),
                        refund.id().toString()),
                () -> resends.resend(refund));
        return refunds.bySeq(refund.seq()).orElseThrow();
    }

    public void noteExport(HttpServletRequest by) {
        audit.note(deed(by, "payments.export", null, by.getQueryString()));
    }

    private AuditLog.Action deed(
            HttpServletRequest by, String action, @Nullable String subject, @Nullable String detail) {
        return new AuditLog.Action(operator.behind(by), action, subject, detail);
    }
}
