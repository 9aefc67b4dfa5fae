package dev.payonce.worker.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.GatewayLists.Entry;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Status;
import dev.payonce.core.reconciliation.Finding;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.restores.LostIntents.Lost;
import dev.payonce.schema.generated.enums.FindingKind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Holds one page of the gateway's objects against ours, and gathers what follows. It reads and writes nothing. */
final class Comparison {
    final List<Finding> findings = new ArrayList<>();
    final Set<Long> shown = new HashSet<>();
    final Set<Long> paymentsToRead = new HashSet<>();
    final Set<Long> refundsToRead = new HashSet<>();
    final List<Lost> lost = new ArrayList<>();

    private final Instant askedAt;
    private final Instant from;

    /**
     * Starts on a page.
     *
     * @param askedAt a time before the gateway was asked. What has changed here since may be newer than its answer
     * @param from the range's start. An earlier run has reported the strangers among older refunds
     */
    Comparison(Instant askedAt, Instant from) {
        this.askedAt = askedAt;
        this.from = from;
    }

    /** @param payment the one whose id the intent carries */
    void intent(Entry entry, @Nullable Payment payment) {
        boolean confirmed = !(entry.state() instanceof Answer.Unconfirmed);
        if (confirmed && (payment == null || !payment.hasOutcome())) {
            entry.asLost().ifPresent(lost::add);
        }
        if (payment != null && entry.id().equals(payment.gatewayReference())) {
            terms(entry, payment);
        } else if (entry.ourId() == null || !confirmed) {
            // Somebody else's, or left unconfirmed by a create whose answer was lost.
            return;
        } else if (payment == null) {
            report(
                    FindingKind.missing_here,
                    entry,
                    "The intent is %s, and there is no such payment.".formatted(entry.status()));
        } else if (payment.gatewayReference() == null) {
            if (entry.state().takesMoney() || !payment.hasOutcome()) {
                report(
                        FindingKind.status_differs,
                        entry,
                        "The intent is %s, and the payment is %s with no intent."
                                .formatted(entry.status(), payment.status()));
            }
        } else if (entry.state().takesMoney()) {
            report(
                    FindingKind.duplicate,
                    entry,
                    "The intent is %s, and the payment's own is %s."
                            .formatted(entry.status(), payment.gatewayReference()));
        }
    }

    /** Compares a payment with its own intent. */
    void terms(Entry entry, Payment payment) {
        shown.add(payment.seq());
        Money money = payment.request().money();
        if (entry.amount() != money.amount()
                || !entry.currency().equals(money.currency().getCurrencyCode())) {
            report(
                    FindingKind.amount_differs,
                    entry,
                    "The intent is for %d %s, and the payment for %d %s."
                            .formatted(entry.amount(), entry.currency(), money.amount(), money.currency()));
        }
        if (!payment.hasOutcome() || !payment.updatedAt().isBefore(askedAt)) {
            return;
        }
        boolean agrees = switch (payment.status()) {
            case SUCCEEDED -> entry.state() instanceof Answer.Charged;
            case AUTHORIZED -> entry.state() instanceof Answer.Held;
            case PENDING, PROCESSING, UNKNOWN, FAILED, CANCELED ->
                !entry.state().takesMoney();
        };
        if (!agrees) {
            report(
                    FindingKind.status_differs,
                    entry,
                    "The intent is %s, and the payment %s.".formatted(entry.status(), payment.status()));
            paymentsToRead.add(payment.seq());
        } else if (entry.state() instanceof Answer.Charged charged) {
            Payment.Balance balance = payment.balance();
            if (charged.amount() != balance.captured()) {
                report(
                        FindingKind.amount_differs,
                        entry,
                        "The gateway captured %d, and our books say %d."
                                .formatted(charged.amount(), balance.captured()));
            }
            if (charged.refunded() != balance.captured() - balance.refundable()
                    || (charged.disputed() && !balance.disputed())) {
                paymentsToRead.add(payment.seq());
            }
        }
    }

    /**
     * Compares a listed refund.
     *
     * @param payment the one whose intent it refunds
     * @param booked the refund that has it as its reference
     * @param named the refund whose id it carries
     */
    void refund(GatewayRefund seen, @Nullable Payment payment, @Nullable Refund booked, @Nullable Refund named) {
        if (booked != null) {
            terms(seen, booked);
        }
        if (seen.status() == Status.FAILED
                || (named != null && seen.is(named))
                || (payment == null && seen.ourId() == null)) {
            return;
        }
        if (payment != null && booked == null) {
            paymentsToRead.add(payment.seq());
        }
        if (seen.createdAt().getEpochSecond() < from.getEpochSecond()) {
            return;
        }
        String paymentId = payment == null ? null : payment.id().toString();
        if (seen.ourId() == null) {
            String detail = "A refund of " + seen.amount() + " minor units was made at the gateway.";
            findings.add(new Finding(
                    FindingKind.outside_refund,
                    paymentId,
                    booked == null ? null : booked.id().toString(),
                    seen.id(),
                    detail));
        } else if (named == null) {
            findings.add(new Finding(
                    FindingKind.missing_here, paymentId, seen.ourId(), seen.id(), "There is no such refund."));
        } else {
            report(
                    FindingKind.duplicate,
                    named,
                    seen.id(),
                    "The refund's own at the gateway is " + named.gatewayReference() + ".");
        }
    }

    /** Compares a refund with its own at the gateway. */
    void terms(GatewayRefund seen, Refund refund) {
        shown.add(refund.seq());
        if (seen.amount() != refund.money().amount()) {
            report(
                    FindingKind.amount_differs,
                    refund,
                    seen.id(),
                    "The gateway refunds " + seen.amount() + ", and our books say "
                            + refund.money().amount() + ".");
        }
        if (refund.hasOutcome() && refund.updatedAt().isBefore(askedAt) && seen.status() != refund.status()) {
            report(
                    FindingKind.status_differs,
                    refund,
                    seen.id(),
                    "It is " + seen.status() + " at the gateway, and " + refund.status() + " here.");
            refundsToRead.add(refund.seq());
        }
    }

    void missing(Payment payment) {
        shown.add(payment.seq());
        findings.add(new Finding(
                FindingKind.missing_at_gateway,
                payment.id().toString(),
                null,
                requireNonNull(payment.gatewayReference()),
                "The payment succeeded, and the gateway has no such intent."));
    }

    void missing(Refund refund) {
        shown.add(refund.seq());
        report(
                FindingKind.missing_at_gateway,
                refund,
                requireNonNull(refund.gatewayReference()),
                "The refund succeeded, and the gateway has no such refund.");
    }

    private void report(FindingKind kind, Entry entry, String detail) {
        findings.add(new Finding(kind, entry.ourId(), null, entry.id(), detail));
    }

    private void report(FindingKind kind, Refund refund, String reference, String detail) {
        findings.add(
                new Finding(kind, refund.paymentId().toString(), refund.id().toString(), reference, detail));
    }
}
