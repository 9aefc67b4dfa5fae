package dev.payonce.worker.payments;

import dev.payonce.core.charges.ChargeState;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.ChargeUpdate;
import dev.payonce.core.charges.ClaimedPayment;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.Gateway;
import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.payments.Status;
import dev.payonce.core.reconciliation.Finding;
import dev.payonce.core.reconciliation.Findings;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import java.util.Optional;

/**
 * Cancels the intent of a payment that has failed or been canceled. Until then anybody with a key could confirm it, as
 * the gateway itself advises after a decline, and charge a payment that was reported unpaid.
 */
record OpenIntents(ChargeStore charges, Gateway gateway, Backoff backoff, Findings findings) {
    /** False if the lease was lost. */
    boolean cancel(ClaimedPayment payment, ChargeState ended) {
        String intent = ended.intent();
        NextStep next = intent == null ? NextStep.FINISH : cancel(payment, ended.status(), intent);
        return charges.writeIfLeased(new ChargeUpdate(payment.lease(), ended, ended, next, false))
                .isPresent();
    }

    private NextStep cancel(ClaimedPayment payment, Status status, String intent) {
        Answer answer = gateway.cancel(intent);
        if (answer instanceof Answer.Canceled) {
            return NextStep.FINISH;
        }
        String id = payment.request().id().toString();
        Optional<GatewayIntent> found = gateway.lists().intent(intent);
        return switch (found.map(GatewayIntent::state).orElse(null)) {
            // An intent that the gateway does not have can charge nothing.
            case null -> NextStep.FINISH;
            case Answer.Canceled _ -> NextStep.FINISH;
            case Answer.Charged _ -> {
                findings.raise(Finding.statusDiffers(id, status, found.orElseThrow()));
                yield NextStep.FINISH;
            }
            case Answer.Processing processing -> Backoff.whileProcessing(payment, processing);
            case Answer.Unconfirmed _, Answer.NeedsCardholder _, Answer.Authorized _ -> {
                String reason = answer instanceof Answer.CallError error ? error.reason() : "the intent is unchanged";
                String state = id + " is " + status + " with its intent open";
                yield backoff.afterFailure(payment.lease(), Priority.STATUS_CHECK, state, "cancel: " + reason);
            }
        };
    }
}
