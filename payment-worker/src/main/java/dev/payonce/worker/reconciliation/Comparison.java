package dev.payonce.worker.reconciliation;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.money.AmountFormat;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Status;
import dev.payonce.core.reconciliation.Finding;
import dev.payonce.core.refunds.GatewayRefund;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.restores.LostIntents.Lost;
import dev.payonce.schema.generated.enums.FindingKind;
import dev.payonce.worker.restores.RestoreCheck;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Currency;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Compares one page of the gateway's objects with ours, and collects the findings.  It writes nothing. */
final class Comparison {
    final List<Finding> findings = new ArrayList<>();
    final Set<Long> matched = new HashSet<>();
    final Set<Long> paymentsToCheck = new HashSet<>();
    final Set<Long> refundsToCheck = new HashSet<>();
    final List<Lost> lost = new ArrayList<>();

    private final Instant askedAt;
    private final Instant from;

    /**
     * Starts on a page.
     *
     * @param askedAt a time before the gateway was asked. What has changed here since may be newer than its answer
     * @param from the range's start. An earlier run has reported the unknown refunds from before it
     */
    Comparison(Instant askedAt, Instant from) {
        this.askedAt = askedAt;
        this.from = from;
    }

    /** @param payment the payment whose id the intent carries */
    void intent(GatewayIntent intent, @Nullable Payment payment) {
        boolean confirmed = !(intent.state() instanceof Answer.Unconfirmed);
        if (confirmed && (payment == null || !payment.hasOutcome())) {
            RestoreCheck.asLost(intent).ifPresent(lost::add);
        }
        if (payment != null && intent.id().equals(payment.gatewayReference())) {
            compareStored(intent, payment);
        } else if (intent.ourId() == null || !confirmed) {
            // Somebody else's, or left unconfirmed by a create whose answer was lost.
            return;
        } else if (payment == null) {
            String detail = "The intent is %s, and there is no such payment.".formatted(intent.status());
            report(FindingKind.missing_here, intent, detail);
        } else if (payment.gatewayReference() == null) {
            if (intent.state().takesMoney() || !payment.hasOutcome()) {
                String detail = "The intent is %s, and the payment is %s with no intent."
                        .formatted(intent.status(), payment.status());
                report(FindingKind.status_differs, intent, detail);
            }
        } else if (intent.state().takesMoney()) {
            String detail = "The intent is %s, and the payment's own is %s."
                    .formatted(intent.status(), payment.gatewayReference());
            report(FindingKind.duplicate, intent, detail);
        }
    }

    /** Compares a payment with the intent that it has stored. */
    private void compareStored(GatewayIntent intent, Payment payment) {
        matched.add(payment.seq());
        Money money = payment.request().money();
        if (intent.amount() != money.amount()
                || !intent.currency().equals(money.currency().getCurrencyCode())) {
            String detail = "The intent is for %s, and the payment for %s."
                    .formatted(
                            AmountFormat.of(intent.amount(), intent.currency()),
                            AmountFormat.of(money.amount(), money.currency()));
            report(FindingKind.amount_differs, intent, detail);
        }
        if (!payment.hasOutcome() || !payment.updatedAt().isBefore(askedAt)) {
            return;
        }
        boolean agrees = switch (payment.status()) {
            case SUCCEEDED -> intent.state() instanceof Answer.Charged;
            case AUTHORIZED -> intent.state() instanceof Answer.Authorized;
            case PENDING, PROCESSING, UNKNOWN, FAILED, CANCELED ->
                !intent.state().takesMoney();
        };
        if (!agrees) {
            findings.add(Finding.statusDiffers(payment.id().toString(), payment.status(), intent));
            paymentsToCheck.add(payment.seq());
        } else if (intent.state() instanceof Answer.Charged charged) {
            Payment.Balance balance = payment.balance();
            if (charged.amount() != balance.captured()) {
                String detail = "The gateway captured %s, and our books say %s."
                        .formatted(
                                AmountFormat.of(charged.amount(), intent.currency()),
                                AmountFormat.of(balance.captured(), money.currency()));
                report(FindingKind.amount_differs, intent, detail);
            }
            if (charged.refunded() != balance.captured() - balance.refundable()
                    || (charged.disputed() && !balance.disputed())) {
                paymentsToCheck.add(payment.seq());
            }
        }
    }

    /**
     * Compares a listed refund.
     *
     * @param payment the one whose intent it refunds
     * @param recorded the refund that has it as its reference
     * @param named the refund whose id it carries
     */
    void refund(GatewayRefund listed, @Nullable Payment payment, @Nullable Refund recorded, @Nullable Refund named) {
        if (recorded != null) {
            compareStored(listed, recorded);
        }
        if (listed.status() == Status.FAILED
                || (named != null && listed.is(named))
                || (payment == null && listed.ourId() == null)) {
            return;
        }
        if (payment != null && recorded == null) {
            paymentsToCheck.add(payment.seq());
        }
        if (listed.createdAt().getEpochSecond() < from.getEpochSecond()) {
            return;
        }
        String paymentId = payment == null ? null : payment.id().toString();
        if (listed.ourId() == null) {
            Currency currency = requireNonNull(payment).request().money().currency();
            String detail = "A refund of " + AmountFormat.of(listed.amount(), currency) + " was made at the gateway.";
            String refundId = recorded == null ? null : recorded.id().toString();
            findings.add(new Finding(FindingKind.outside_refund, paymentId, refundId, listed.id(), detail));
        } else if (named == null) {
            findings.add(new Finding(
                    FindingKind.missing_here, paymentId, listed.ourId(), listed.id(), "There is no such refund."));
        } else {
            String detail = "The refund's own at the gateway is " + named.gatewayReference() + ".";
            report(FindingKind.duplicate, named, listed.id(), detail);
        }
    }

    /** Compares a refund with the gateway's refund whose id it has stored. */
    private void compareStored(GatewayRefund listed, Refund refund) {
        matched.add(refund.seq());
        Money money = refund.money();
        if (listed.amount() != money.amount()) {
            String detail = "The gateway refunds %s, and our books say %s."
                    .formatted(
                            AmountFormat.of(listed.amount(), money.currency()),
                            AmountFormat.of(money.amount(), money.currency()));
            report(FindingKind.amount_differs, refund, listed.id(), detail);
        }
        if (refund.hasOutcome() && refund.updatedAt().isBefore(askedAt) && listed.status() != refund.status()) {
            String detail = "It is " + listed.status() + " at the gateway, and " + refund.status() + " here.";
            report(FindingKind.status_differs, refund, listed.id(), detail);
            refundsToCheck.add(refund.seq());
        }
    }

    void unlisted(Payment payment, Function<String, Optional<GatewayIntent>> lookUp) {
        matched.add(payment.seq());
        String id = requireNonNull(payment.gatewayReference());
        Finding missing = Finding.missingIntent(payment.id().toString(), id);
        lookUp.apply(id).ifPresentOrElse(intent -> compareStored(intent, payment), () -> findings.add(missing));
    }

    void unlisted(Refund refund, Function<String, Optional<GatewayRefund>> lookUp) {
        matched.add(refund.seq());
        String id = requireNonNull(refund.gatewayReference());
        String detail = "The refund succeeded, and the gateway has no such refund.";
        Runnable reportMissing = () -> report(FindingKind.missing_at_gateway, refund, id, detail);
        lookUp.apply(id).ifPresentOrElse(found -> compareStored(found, refund), reportMissing);
    }

    private void report(FindingKind kind, GatewayIntent intent, String detail) {
        findings.add(new Finding(kind, intent.ourId(), null, intent.id(), detail));
    }

    private void report(FindingKind kind, Refund refund, String reference, String detail) {
        findings.add(
                new Finding(kind, refund.paymentId().toString(), refund.id().toString(), reference, detail));
    }
}
