package dev.payonce.api.console;

import dev.payonce.api.admin.OperatorActions;
import dev.payonce.api.http.NeedsRole;
import dev.payonce.api.http.Reply;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operations.PaymentHistories;
import dev.payonce.core.operators.Role;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.core.restores.Restores;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import dev.payonce.outbox.LaneStatus;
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
        LaneStatus laneStatus,
        AuditLog audit,
        OperatorActions actions) {
    /** How long an action waits, so that its notice can say what came of it. */
    private static final Duration WAIT_FOR_WORKER = Duration.ofSeconds(3);

    record Model(
            OwnedPayment owned,
            PaymentHistories.History history,
            List<Wait> waits,
            List<Timeline.Step> steps,
            RelatedPayments related) {
        boolean canCancel() {
            Payment payment = owned.payment();
            return payment.requested() == null && !payment.status().isFinal() && payment.status() != Status.UNKNOWN;
        }

        boolean canRetry() {
            return waits.stream().anyMatch(Wait::canRetry);
        }

        boolean canSync() {
            Payment payment = owned.payment();
            return payment.gatewayReference() != null && !Status.UNPAID.contains(payment.status());
        }

        boolean isCut(List<?> entries) {
            return entries.size() == PaymentHistories.MAX_ENTRIES;
        }
    }

    @GetMapping
    @NeedsRole(Role.VIEWER)
    HtmlPage show(OwnedPayment owned) {
        Payment payment = owned.payment();
        PaymentHistories.History history = histories.of(payment);
        var entries = audit.list(payment.id().toString(), Long.MAX_VALUE, PaymentHistories.MAX_ENTRIES);
        List<Timeline.Step> steps = Timeline.of(payment, history, entries.items());
        Model model = new Model(owned, history, waits(payment, history), steps, RelatedPayments.of(owned, search));
        return new HtmlPage("payment", Map.of("model", model));
    }

    @PostMapping("/cancel")
    @NeedsRole(Role.SUPPORT)
    Reply cancel(Actor actor, OwnedPayment owned) {
        Payment payment = actions.cancel(actor, owned.payment(), WAIT_FOR_WORKER);
        FlashMessage message = switch (payment.status()) {
            case CANCELED -> FlashMessage.CANCELED;
            case SUCCEEDED -> FlashMessage.CANCEL_TOO_LATE;
            case FAILED -> FlashMessage.FAILED_BEFORE_CANCEL;
            case PENDING, PROCESSING, UNKNOWN, AUTHORIZED -> FlashMessage.CANCELING;
        };
        return message.at(path(payment.id()));
    }

    @PostMapping("/retry")
    @NeedsRole(Role.SUPPORT)
    Reply retry(Actor actor, OwnedPayment owned) {
        boolean waited = actions.retryNow(actor, owned.payment());
        return (waited ? FlashMessage.RETRYING : FlashMessage.NOTHING_TO_RETRY)
                .at(path(owned.payment().id()));
    }

    @PostMapping("/sync")
    @NeedsRole(Role.SUPPORT)
    Reply sync(Actor actor, OwnedPayment owned) {
        FlashMessage message = switch (actions.sync(actor, owned.payment(), WAIT_FOR_WORKER)) {
            case UPDATED -> FlashMessage.SYNC_UPDATED;
            case UNCHANGED -> FlashMessage.SYNC_UNCHANGED;
            case NOTHING_TO_READ -> FlashMessage.NOTHING_TO_SYNC;
            case MISSING_AT_GATEWAY -> FlashMessage.MISSING_AT_GATEWAY;
            case TRY_FAILED -> FlashMessage.SYNC_FAILED;
            case NOT_READ_YET -> FlashMessage.SYNCING;
        };
        return message.at(path(owned.payment().id()));
    }

    private List<Wait> waits(Payment payment, PaymentHistories.History history) {
        if (history.work().isEmpty()) {
            return List.of();
        }
        Delays delays = new Delays(laneStatus.delays());
        boolean held = restores.holds(payment);
        Instant now = database.now();
        return history.work().stream()
                .map(work -> new Wait(payment, history, work, delays, held, now))
                .toList();
    }

    static String path(PaymentId id) {
        return "/console/payments/" + id;
    }
}
