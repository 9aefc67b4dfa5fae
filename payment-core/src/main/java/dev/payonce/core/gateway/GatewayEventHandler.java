package dev.payonce.core.gateway;

import dev.payonce.core.charges.StatusChecks;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.refunds.Refunds;
import dev.payonce.outbox.Outbox;
import java.util.List;
import java.util.Optional;

/** Webhooks repeat and arrive in any order, so an event changes no payment. It only has a worker ask the gateway. */
public record GatewayEventHandler(Payments payments, Refunds refunds, StatusChecks statusChecks, Outbox outbox) {
    public void handle(GatewayEvent event) {
        // By the stored intent and not by our id, which an unused intent also carries if its create's answer was lost.
        Payment payment = payments.byIntent(List.of(event.intent())).get(event.intent());
        if (payment == null) {
            return;
        }
        switch (event) {
            case GatewayEvent.OfIntent change -> intentChanged(payment, change);
            case GatewayEvent.OfCharge change -> chargeChanged(payment, change);
        }
    }

    /** Most of these only report our own calls. A status check for each would use much of the gateway's rate. */
    private void intentChanged(Payment payment, GatewayEvent.OfIntent change) {
        if (payment.status().isFinal() || (payment.status() == Status.AUTHORIZED && change.authorized())) {
            return;
        }
        if (payment.request().manual() && payment.requested() == null && change.ended()) {
            // Somebody else ended it. A worker that has just read it as authorized would not read it again for a day.
            statusChecks.request(List.of(payment.seq()));
        } else {
            outbox.makeDueIfWaiting(List.of(payment.seq()));
        }
    }

    private void chargeChanged(Payment payment, GatewayEvent.OfCharge change) {
        Optional<Refund> ours = change.refundId()
                .map(id -> refunds.byId(List.of(id)).get(id))
                .filter(refund -> refund.gatewayReference() == null
                        || refund.gatewayReference().equals(change.objectId()));
        if (ours.isPresent() && !change.failed()) {
            outbox.makeDueIfWaiting(List.of(ours.get().seq()));
        } else if (ours.isPresent()) {
            statusChecks.request(List.of(ours.get().seq()));
        } else if (change.refundedOrDisputed()) {
            statusChecks.request(List.of(payment.seq()));
        }
    }
}
