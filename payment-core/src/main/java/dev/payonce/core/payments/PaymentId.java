package dev.payonce.core.payments;

import dev.payonce.core.Hashes;
import dev.payonce.core.accounts.Caller;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;

/** A payment's public id. It follows from the idempotency key, so a replay gets it even from a restored database. */
public record PaymentId(UUID hash) {
    private static final Pattern FORM = Pattern.compile("pay_[0-9a-f]{32}");

    public static PaymentId of(Caller caller, String idempotencyKey) {
        return new PaymentId(Hashes.of(List.of(caller.accountId(), "payment", idempotencyKey)));
    }

    public static Optional<PaymentId> parse(String text) {
        return FORM.matcher(text).matches()
                ? Optional.of(new PaymentId(new UUID(
                        HexFormat.fromHexDigitsToLong(text, 4, 20), HexFormat.fromHexDigitsToLong(text, 20, 36))))
                : Optional.empty();
    }

    String hex() {
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(hash.getMostSignificantBits()) + hex.toHexDigits(hash.getLeastSignificantBits());
    }

    @Override
    public String toString() {
        return "pay_" + hex();
    }
}
