package dev.payonce.outbox.db;

import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Turns items into one array for each column. A statement that unnests them has the same text for any count. */
public final class Columns<T> {
    private final List<T> items;

    public Columns(List<T> items) {
        this.items = items;
    }

    /** The column as text, which the statement casts to its type. */
    public @Nullable String[] of(Function<T, @Nullable Object> column) {
        @Nullable String[] values = new String[items.size()];
        for (int i = 0; i < values.length; i++) {
            Object value = column.apply(items.get(i));
            values[i] = value == null ? null : value.toString();
        }
        return values;
    }
}
