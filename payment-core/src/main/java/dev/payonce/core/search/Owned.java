package dev.payonce.core.search;

import dev.payonce.core.Position;
import dev.payonce.core.payments.Payment;

/** A payment with the account and the key that made it. */
public record Owned(Payment payment, String accountId, String accountName, String apiKeyId) {
    Position position() {
        return new Position(payment.createdAt(), payment.seq());
    }
}
