package dev.payonce.core.payments;

import org.jooq.JSON;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Why no money moved. */
public record Failure(
        String code, @Nullable String declineCode, @Nullable String adviceCode, String message) {
    public static Failure of(String code, String message) {
        return new Failure(code, null, null, message);
    }

    public static @Nullable Failure of(@Nullable JSON stored) {
        return stored == null ? null : JsonMapper.shared().readValue(stored.data(), Failure.class);
    }

    public static @Nullable JSON stored(@Nullable Failure failure) {
        return failure == null ? null : JSON.json(JsonMapper.shared().writeValueAsString(failure));
    }
}
