package dev.payonce.core.payments;

import dev.payonce.core.Ids;
import dev.payonce.core.accounts.Caller;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A payment's public id. It follows from the idempotency key, so a replay gets it even from a restored database. */
public record PaymentId(UUID hash) {
    public static PaymentId of(Caller caller, String idempotencyKey) {
        return new PaymentId(Ids.ofKey(caller.accountId(), "payment", idempotencyKey));
    }

    public static Optional<PaymentId> parse(@Nullable String text) {
        return Ids.parse("pay_", text).map(PaymentId::new);
    }

    @Override
    public String toString() {
        return "pay_" + Ids.hex(hash);
    }
}
