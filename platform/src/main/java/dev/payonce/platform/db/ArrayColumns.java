package dev.payonce.platform.db;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns items into one array parameter for each column. A statement that unnests them has the same text for any count. */
public final class ArrayColumns<T> {
    private final Map<String, Function<T, @Nullable Object>> columns = new HashMap<>();

    /** Adds a parameter. Its values travel as text, which the statement casts to their type. */
    public ArrayColumns<T> and(String name, Function<T, @Nullable Object> value) {
        columns.put(name, value);
        return this;
    }

    void bind(List<T> items, Map<String, @Nullable Object> parameters) {
        columns.forEach((name, column) -> {
            @Nullable String[] texts = new String[items.size()];
            for (int i = 0; i < texts.length; i++) {
                Object value = column.apply(items.get(i));
                texts[i] = value == null ? null : value.toString();
            }
            parameters.put(name, texts);
        });
    }
}
