package dev.payonce.platform.db;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns items into one array for each column. A statement that unnests them has the same text for any count. */
public final class ArrayColumns<T> {
    private record Column<T>(String name, String type, Function<T, @Nullable Object> value) {}

    private final List<Column<T>> columns;

    public ArrayColumns() {
        this(List.of());
    }

    private ArrayColumns(List<Column<T>> columns) {
        this.columns = columns;
    }

    /** One more column. Its values travel as text, which the statement casts to the type. */
    public ArrayColumns<T> and(String name, String type, Function<T, @Nullable Object> value) {
        return new ArrayColumns<>(Stream.concat(columns.stream(), Stream.of(new Column<>(name, type, value)))
                .toList());
    }

    /** One more parameter. Its values travel as text, which the statement casts to their type. */
    public ArrayColumns<T> and(String name, Function<T, @Nullable Object> value) {
        return and(name, "text", value);
    }

    void bind(List<T> items, Map<String, @Nullable Object> parameters) {
        columns.forEach(column -> parameters.put(column.name(), texts(column, items)));
    }

    /** The table, for a {@code from} clause. */
    public String unnest(String alias) {
        return "unnest(%s) %s(%s)"
                .formatted(
                        columns.stream()
                                .map(column -> "?::" + column.type() + "[]")
                                .collect(joining(", ")),
                        alias,
                        columns.stream().map(Column::name).collect(joining(", ")));
    }

    /** The values to bind: the arrays, and then those of the statement's later parameters. */
    public @Nullable Object[] of(List<T> items, @Nullable Object... later) {
        return Stream.concat(columns.stream().map(column -> texts(column, items)), Stream.of(later))
                .toArray();
    }

    private static <T> @Nullable String[] texts(Column<T> column, List<T> items) {
        @Nullable String[] texts = new String[items.size()];
        for (int i = 0; i < texts.length; i++) {
            Object value = column.value().apply(items.get(i));
            texts[i] = value == null ? null : value.toString();
        }
        return texts;
    }
}
