package dev.payonce.api.console;

import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.PaymentHistories.Change;
import dev.payonce.core.operations.PaymentHistories.History;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.refunds.Refund;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A payment's history in words: its events, its failed tries and what operators did, oldest first. */
final class Timeline {
    private static final String UNKNOWN =
            "The money may have moved. Payonce asks the gateway, and cannot charge twice.";

    /** @param tone the CSS class that colours it */
    record Step(
            Instant at, String tone, String title, @Nullable String detail) {}

    private Timeline() {}

    static List<Step> of(Payment payment, History history, List<AuditLog.Entry> auditEntries) {
        List<Step> steps = new ArrayList<>();
        // From the payment itself, which outlives its events.
        steps.add(new Step(payment.createdAt(), "accent", "Accepted", "Idempotency key " + payment.idempotencyKey()));
        if (payment.erasedAt() != null) {
            steps.add(new Step(payment.erasedAt(), "plain", "Personal text erased", null));
        }
        for (Change change : history.changes().reversed()) {
            boolean isErasure = change.type().equals("payment.updated")
                    && change.occurredAt().equals(payment.erasedAt());
            if (!change.type().equals("payment.created") && !isErasure) {
                steps.add(change.refundId() == null ? ofPayment(payment, change) : ofRefund(history, change));
            }
        }
        for (var tried : history.tries()) {
            String what = tried.refundId() == null ? "A try" : "A try at refund " + Formats.shortId(tried.refundId());
            String detail = tried.error().replaceFirst("\\.$", "") + ". Next try at " + Formats.clock(tried.nextTryAt())
                    + ", after " + Formats.span(tried.triedAt(), tried.nextTryAt()) + ".";
            steps.add(new Step(tried.triedAt(), "warn", what + " failed", detail));
        }
        for (AuditLog.Entry entry : auditEntries) {
            String result = requireNonNullElse(entry.result(), "no answer: it may or may not have happened");
            steps.add(new Step(
                    entry.actedAt(),
                    "plain",
                    entry.operator() + " asked " + askedFor(entry),
                    Formats.sentence(result)));
        }
        for (var found : history.findings()) {
            String title = "Differs from the gateway: " + found.kind().replace('_', ' ');
            steps.add(new Step(found.foundAt(), "bad", title, found.gatewayReference() + ": " + found.detail()));
        }
        steps.sort(Comparator.comparing(Step::at));
        return steps;
    }

    private static String askedFor(AuditLog.Entry entry) {
        return switch (entry.action()) {
            case "refund.resend" -> "to send refund " + Formats.shortId(String.valueOf(entry.detail())) + " again";
            case "payment.refund" -> "for a refund of " + entry.detail();
            default -> "for a " + entry.action().replace("payment.", "");
        };
    }

    private static Step ofPayment(Payment payment, Change change) {
        Instant at = change.occurredAt();
        Amounts amounts = new Amounts(payment);
        String asked = Formats.money(payment.request().money());
        String refunded = amounts.format(requireNonNullElse(change.amountRefunded(), 0L));
        return switch (change.type()) {
            case "payment.unknown" -> new Step(at, "warn", "Outcome unknown", UNKNOWN);
            case "payment.authorized" -> new Step(at, "accent", "Authorized", asked + " is held until it is captured.");
            case "payment.succeeded" -> {
                String late = "cancel".equals(change.requested()) ? " The cancel came too late." : "";
                yield new Step(at, "good", "Succeeded", amounts.main() + " " + amounts.meaning() + "." + late);
            }
            case "payment.failed" -> new Step(at, "bad", "Failed", reason(payment.failure()));
            case "payment.canceled" -> new Step(at, "plain", "Canceled", "No money moved.");
            case "payment.disputed" -> new Step(at, "bad", "Disputed", "The cardholder has disputed the charge.");
            default -> {
                if (change.newMetadata()) {
                    yield new Step(at, "plain", "Metadata replaced", null);
                }
                yield change.requested() != null && !succeeded(payment, at)
                        ? new Step(at, "plain", "A " + change.requested() + " was asked for", null)
                        : new Step(at, "plain", "Balance updated", refunded + " refunded in all.");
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
        Failure failure = refund.map(Refund::failure).orElse(null);
        Instant at = change.occurredAt();
        return switch (change.type()) {
            case "refund.created" -> new Step(at, "accent", name + " accepted", change.refundId());
            case "refund.succeeded" -> new Step(at, "good", name + " succeeded", null);
            case "refund.failed" -> new Step(at, "bad", name + " failed", reason(failure));
            default -> new Step(at, "warn", name + ": outcome unknown", null);
        };
    }

    static @Nullable String reason(@Nullable Failure failure) {
        return failure == null
                ? null
                : failure.message() + " (" + requireNonNullElse(failure.declineCode(), failure.code()) + ")";
    }
}
