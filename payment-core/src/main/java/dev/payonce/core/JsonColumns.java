package dev.payonce.core;

import java.util.Map;
import org.jooq.JSON;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Values that are kept in {@code json} columns. */
public final class JsonColumns {
    private JsonColumns() {}

    public static @Nullable JSON json(@Nullable Object value) {
        return value == null ? null : JSON.json(JsonMapper.shared().writeValueAsString(value));
    }

    public static <T> @Nullable T read(@Nullable JSON stored, Class<T> type) {
        return stored == null ? null : JsonMapper.shared().readValue(stored.data(), type);
    }

    /** An empty map is stored as null. */
    public static @Nullable JSON pairs(Map<String, String> pairs) {
        return json(pairs.isEmpty() ? null : pairs);
    }

    public static Map<String, String> pairs(@Nullable JSON stored) {
        return stored == null
                ? Map.of()
                : JsonMapper.shared().readerForMapOf(String.class).readValue(stored.data());
    }
}
