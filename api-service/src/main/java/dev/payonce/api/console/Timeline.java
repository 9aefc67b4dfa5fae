package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.PaymentHistories.Change;
import dev.payonce.core.operations.PaymentHistories.History;
import dev.payonce.core.operations.PaymentHistories.Work;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.refunds.Refund;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Currency;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A payment's story in words: its events, its failed tries and what operators did, oldest first. */
final class Timeline {
    /** @param tone a class of the style sheet */
    record Step(
            Instant at, String tone, String title, @Nullable String detail) {}

    private Timeline() {}

    static List<Step> of(Payment payment, History history, List<AuditLog.Entry> deeds) {
        List<Step> steps = new ArrayList<>();
        // From the payment itself, which outlives its events.
        steps.add(new Step(payment.createdAt(), "accent", "Accepted", "Idempotency key " + payment.idempotencyKey()));
        for (Change change : history.changes().reversed()) {
            if (!change.type().equals("payment.created")) {
                steps.add(change.refundId() == null ? ofPayment(payment, change) : ofRefund(history, change));
            }
        }
        history.tries()
                .forEach(tried -> steps.add(new Step(
                        tried.triedAt(),
                        "warn",
                        tried.refundId() == null
                                ? "A try failed"
                                : "A try at refund " + Formats.shortId(tried.refundId()) + " failed",
                        tried.error().replaceFirst("\\.$", "") + ". Next try at " + Formats.clock(tried.nextTryAt())
                                + ", after " + Formats.span(tried.triedAt(), tried.nextTryAt()) + ".")));
        deeds.forEach(deed -> steps.add(new Step(
                deed.actedAt(),
                "plain",
                deed.operator() + " asked " + wish(deed),
                AuditLog.DONE.equals(deed.result()) ? null : deed.result())));
        history.findings()
                .forEach(found -> steps.add(new Step(
                        found.foundAt(),
                        "bad",
                        "Reconciliation found: " + found.kind().replace('_', ' '),
                        found.gatewayReference() + ": " + found.detail())));
        steps.sort(Comparator.comparing(Step::at));
        return steps;
    }

    private static String wish(AuditLog.Entry deed) {
        return deed.action().equals("refund.resend")
                ? "to send refund " + Formats.shortId(String.valueOf(deed.detail())) + " again"
                : "for a " + deed.action().replace("payment.", "");
    }

    /** What an outbox row means. */
    static String next(Work work, Instant now) {
        String what = work.refundId() == null ? "" : "Refund " + Formats.shortId(work.refundId()) + ": ";
        if (!work.isWaiting()) {
            return what + (work.state().equals("leased") ? "A worker is on it" : "Queued for a worker");
        }
        if (!work.dueAt().isAfter(now)) {
            return what + "Waiting for its turn, due for " + Formats.span(work.dueAt(), now);
        }
        return what + (work.failures() > 0 ? "Next try at " : "Next looked at ") + Formats.time(work.dueAt()) + ", in "
                + Formats.span(now, work.dueAt());
    }

    private static Step ofPayment(Payment payment, Change change) {
        Instant at = change.occurredAt();
        Currency currency = payment.request().money().currency();
        long refunded = requireNonNullElse(change.amountRefunded(), 0L);
        return switch (change.type()) {
            case "payment.unknown" ->
                new Step(
                        at,
                        "warn",
                        "Outcome unknown",
                        "The money may have moved. Payonce asks the gateway, and cannot charge twice.");
            case "payment.authorized" ->
                new Step(at, "accent", "Authorized", "The amount is held until it is captured.");
            case "payment.succeeded" ->
                new Step(
                        at,
                        "good",
                        "Succeeded",
                        Formats.money(payment.balance().captured(), currency) + " was charged.");
            case "payment.failed" -> new Step(at, "bad", "Failed", reason(payment.failure()));
            case "payment.canceled" -> new Step(at, "plain", "Canceled", "No money moved.");
            case "payment.disputed" -> new Step(at, "bad", "Disputed", "The cardholder has disputed the charge.");
            default -> {
                if (change.newMetadata()) {
                    yield new Step(at, "plain", "Metadata replaced", null);
                }
                yield change.requested() != null && !succeeded(payment, at)
                        ? new Step(at, "plain", "A " + change.requested() + " was asked for", null)
                        : new Step(
                                at,
                                "plain",
                                "Balance updated",
                                Formats.money(refunded, currency) + " refunded in all.");
            }
        };
    }

    private static boolean succeeded(Payment payment, Instant by) {
        return payment.succeededAt() != null && !payment.succeededAt().isAfter(by);
    }

    private static Step ofRefund(History history, Change change) {
        Optional<Refund> refund = history.refunds().stream()
                .filter(each -> each.id().hash().equals(change.subject()))
                .findFirst();
        String name =
                refund.map(each -> "Refund of " + Formats.money(each.money())).orElse("Refund");
        Instant at = change.occurredAt();
        return switch (change.type()) {
            case "refund.created" -> new Step(at, "accent", name + " accepted", change.refundId());
            case "refund.succeeded" -> new Step(at, "good", name + " succeeded", null);
            case "refund.failed" ->
                new Step(
                        at,
                        "bad",
                        name + " failed",
                        reason(refund.map(Refund::failure).orElse(null)));
            default -> new Step(at, "warn", name + ": outcome unknown", null);
        };
    }

    static @Nullable String reason(@Nullable Failure failure) {
        return failure == null
                ? null
                : failure.message() + " (" + requireNonNullElse(failure.declineCode(), failure.code()) + ")";
    }
}
