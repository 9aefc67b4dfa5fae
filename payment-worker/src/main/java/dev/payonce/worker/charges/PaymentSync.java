package dev.payonce.worker.charges;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.charges.Claim;
import dev.payonce.core.gateway.Answer;
import dev.payonce.core.gateway.GatewayLists;
import dev.payonce.core.refunds.PostChargeChanges;
import java.util.List;

/** Reads a payment that has succeeded, for what has happened to it since: a dispute, or refunds that we do not know. */
public record PaymentSync(GatewayLists books, PostChargeChanges aftermath) {
    public boolean run(Claim claim) {
        String intent = requireNonNull(claim.progress().intent());

        // An intent that the gateway does not have is for reconciliation to report.
        return books.intent(intent)
                .map(entry -> aftermath.writeIfLeased(
                        claim.lease(),
                        entry.state() instanceof Answer.Charged charged && charged.disputed(),
                        books.refundsOf(intent)))
                .orElseGet(() -> aftermath.writeIfLeased(claim.lease(), false, List.of()));
    }
}
