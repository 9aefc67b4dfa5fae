package dev.payonce.core.refunds;

import dev.payonce.core.Hashes;
import dev.payonce.core.Ids;
import dev.payonce.core.accounts.Caller;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A refund's public id. Like a payment's, it follows from the idempotency key. */
public record RefundId(UUID hash) {
    public static RefundId of(Caller caller, String idempotencyKey) {
        return new RefundId(Ids.ofKey(caller.accountId(), "refund", idempotencyKey));
    }

    /** For a refund that was made at the gateway and so has no key. */
    static RefundId ofOutside(String gatewayReference) {
        return new RefundId(Hashes.of(List.of("outside refund", gatewayReference)));
    }

    public static Optional<RefundId> parse(@Nullable String text) {
        return Ids.parse("re_", text).map(RefundId::new);
    }

    @Override
    public String toString() {
        return "re_" + Ids.hex(hash);
    }
}
