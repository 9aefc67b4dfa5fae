package dev.payonce.core.charges;

import dev.payonce.core.payments.PaymentId;
import dev.payonce.outbox.Lease;
import dev.payonce.schema.generated.enums.OutboxKind;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An outbox row that a worker has leased.
 *
 * @param claimedAt by the database's clock
 * @param stored null unless the row's subject is a payment
 */
public record Claim(
        Lease lease, OutboxKind kind, int account, Instant claimedAt, ClaimedPayment.@Nullable Columns stored) {
    public Optional<PaymentId> paymentId() {
        return Optional.ofNullable(stored).map(columns -> new PaymentId(columns.paymentId()));
    }

    /** Called by the row's own attempt, so a payment that cannot be decoded does not fail the claims beside it. */
    public ClaimedPayment payment() {
        if (stored == null) {
            throw new IllegalStateException("The outbox row names no payment.");
        }
        return new ClaimedPayment(lease, claimedAt, stored.state(), stored, stored.gatewayOptions());
    }
}
