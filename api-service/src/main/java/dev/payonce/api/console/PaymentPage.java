package dev.payonce.api.console;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Reply;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operations.PaymentHistories;
import dev.payonce.core.operators.Role;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.core.restores.Restores;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.core.search.SearchCriteria;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;

/** One payment, and what an operator may do about it. No action sets its outcome. */
@Controller
@RequestMapping("/console/payments/{id}")
record PaymentPage(
        Database database,
        PaymentSearch search,
        PaymentHistories histories,
        Restores restores,
        AuditLog audit,
        OperatorActions actions) {
    private static final int MAX_OTHERS = 6;
    private static final Duration WAIT_FOR_SYNC = Duration.ofSeconds(3);

    /**
     * @param others the customer's latest payments, which show whether they were charged twice
     * @param held whether it waits for the release of a restore
     */
    record Model(
            Instant now,
            OwnedPayment owned,
            PaymentHistories.History history,
            List<Timeline.Step> steps,
            List<OwnedPayment> others,
            boolean held) {
        boolean canCancel() {
            Payment payment = owned.payment();
            return payment.requested() == null && !payment.status().isFinal() && payment.status() != Status.UNKNOWN;
        }

        boolean canRetry() {
            return !held && history.work().stream().anyMatch(work -> work.isWaiting() && work.failures() > 0);
        }

        boolean canSync() {
            Payment payment = owned.payment();
            return payment.gatewayReference() != null
                    && payment.status() != Status.FAILED
                    && payment.status() != Status.CANCELED;
        }

        boolean isTruncated() {
            return Math.max(history.changes().size(), history.tries().size()) == PaymentHistories.MAX_ENTRIES;
        }
    }

    @GetMapping
    @NeedsRole(Role.VIEWER)
    HtmlPage show(OwnedPayment owned) {
        Payment payment = owned.payment();
        PaymentHistories.History history = histories.of(payment);
        var entries = audit.list(payment.id().toString(), Long.MAX_VALUE, PaymentHistories.MAX_ENTRIES);
        List<Timeline.Step> steps = Timeline.of(payment, history, entries.items());
        Model model = new Model(database.now(), owned, history, steps, others(owned), restores.holds(payment));
        return new HtmlPage("payment", Map.of("model", model));
    }

    @PostMapping("/cancel")
    @NeedsRole(Role.SUPPORT)
    Reply cancel(Actor actor, OwnedPayment owned) {
        actions.cancel(actor, owned.payment());
        return FlashMessage.CANCELED.at(path(owned.payment().id()));
    }

    @PostMapping("/retry")
    @NeedsRole(Role.SUPPORT)
    Reply retry(Actor actor, OwnedPayment owned) {
        actions.retryNow(actor, owned.payment());
        return FlashMessage.RETRYING.at(path(owned.payment().id()));
    }

    @PostMapping("/sync")
    @NeedsRole(Role.SUPPORT)
    Reply sync(Actor actor, OwnedPayment owned) throws InterruptedException {
        boolean read = actions.sync(actor, owned.payment(), WAIT_FOR_SYNC);
        return (read ? FlashMessage.SYNCED : FlashMessage.SYNCING)
                .at(path(owned.payment().id()));
    }

    private List<OwnedPayment> others(OwnedPayment owned) {
        String customer = owned.payment().request().customer();
        if (customer == null) {
            return List.of();
        }
        PaymentFilter filter = new PaymentFilter(null, null, null, customer, null, null, null, null, null, null);
        return search.latest(new SearchCriteria(filter, null, owned.accountId(), null), MAX_OTHERS).items().stream()
                .filter(other -> other.payment().seq() != owned.payment().seq())
                .toList();
    }

    static String path(PaymentId id) {
        return "/console/payments/" + id;
    }
}
