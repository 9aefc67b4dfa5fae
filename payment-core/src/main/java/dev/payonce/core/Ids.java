package dev.payonce.core;

import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Ids that are hashes. They are written as a prefix and 32 hex digits. */
public final class Ids {
    private static final Pattern HEX = Pattern.compile("[0-9a-f]{32}");

    private Ids() {}

    /** The id of the {@code payment} or {@code refund} that an account makes with an idempotency key. */
    public static UUID ofKey(String accountId, String kind, String idempotencyKey) {
        return Hashes.of(List.of(accountId, kind, idempotencyKey));
    }

    public static String hex(UUID hash) {
        HexFormat hex = HexFormat.of();
        return hex.toHexDigits(hash.getMostSignificantBits()) + hex.toHexDigits(hash.getLeastSignificantBits());
    }

    public static Optional<UUID> parse(String prefix, @Nullable String text) {
        return Optional.ofNullable(text)
                .filter(given -> given.startsWith(prefix))
                .map(given -> given.substring(prefix.length()))
                .filter(HEX.asMatchPredicate())
                .map(hex -> new UUID(
                        HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32)));
    }
}
