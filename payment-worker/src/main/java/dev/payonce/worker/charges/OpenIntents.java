package dev.payonce.worker.charges;

import dev.payonce.core.charges.ChargeState;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.ChargeUpdate;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.core.reconciliation.Finding;
import dev.payonce.core.reconciliation.Findings;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import dev.payonce.schema.generated.enums.FindingKind;
import dev.payonce.worker.attempts.AttemptContext;

/**
 * Cancels the intent of a payment that has failed or been canceled. Until then anybody with a key could confirm it, as
 * the gateway itself advises after a decline, and charge a payment that was reported unpaid.
 */
public record OpenIntents(ChargeStore charges, AttemptContext shift, Findings findings) {
    /** False if the lease has passed on. */
    public boolean cancel(Claim claim, ChargeState ended) {
        String intent = ended.intent();
        NextStep next = intent == null ? NextStep.FINISH : cancel(claim, ended.status(), intent);
        return charges.writeIfLeased(new ChargeUpdate(claim.lease(), ended, ended, next, false))
                .isPresent();
    }

    private NextStep cancel(Claim claim, Status status, String intent) {
        Answer answer = shift.gateway().cancel(intent);
        if (answer instanceof Answer.Canceled) {
            return NextStep.FINISH;
        }
        PaymentId id = claim.order().id();
        // An intent that the gateway lacks can charge nothing.
        return shift.gateway()
                .books()
                .intent(intent)
                .map(entry -> switch (entry.state()) {
                    case Answer.Canceled _ -> NextStep.FINISH;
                    case Answer.Charged _ -> {
                        String detail =
                                "The payment is %s, and somebody else has since charged its intent.".formatted(status);
                        findings.raise(new Finding(FindingKind.status_differs, id.toString(), null, intent, detail));
                        yield NextStep.FINISH;
                    }
                    case Answer.Pending pending -> ProcessingWait.after(claim, pending);
                    case Answer.Unconfirmed _, Answer.Stuck _, Answer.Held _ ->
                        shift.retry(
                                claim.lease(),
                                Priority.STATUS_CHECK,
                                id + " is " + status + " with its intent open",
                                "cancel: "
                                        + (answer instanceof Answer.Trouble trouble
                                                ? trouble.reason()
                                                : "the intent is unchanged"));
                })
                .orElse(NextStep.FINISH);
    }
}
