package dev.payonce.core.payments;

import org.jspecify.annotations.Nullable;

/** Why no money moved. */
public record Failure(
        String code, @Nullable String declineCode, @Nullable String adviceCode, String message) {
    public static final Failure EXPIRED = of("expired", "The payment expired before it could be charged.");

    public static Failure of(String code, String message) {
        return new Failure(code, null, null, message);
    }
}
