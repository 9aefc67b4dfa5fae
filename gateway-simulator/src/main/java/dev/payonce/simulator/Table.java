package dev.payonce.simulator;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Objects in order of creation. An id ends in its object's position, so looking one up needs no index. */
final class Table<T> {
    private static final HexFormat HEX = HexFormat.of();
    private static final int RANDOM_LETTERS = 16;
    private static final int POSITION_DIGITS = 8;

    private final String prefix;
    private final Function<T, String> idOf;
    private final List<T> rows = new ArrayList<>();

    Table(String prefix, Function<T, String> idOf) {
        this.prefix = prefix;
        this.idOf = idOf;
    }

    /** Letters, because the API takes a payment method with 13 digits in a row for a card number. */
    static String randomLetters() {
        int[] letters =
                ThreadLocalRandom.current().ints(RANDOM_LETTERS, 'a', 'z' + 1).toArray();
        return new String(letters, 0, letters.length);
    }

    /** The random part keeps an id of another ledger from naming an object of this one. */
    String nextId() {
        return nextId(prefix + randomLetters());
    }

    String nextId(String start) {
        return start + HEX.toHexDigits(rows.size());
    }

    @Nullable
    T find(@Nullable String id) {
        int position = id == null ? -1 : position(id);
        var row = position >= 0 && position < rows.size() ? rows.get(position) : null;
        return row != null && idOf.apply(row).equals(id) ? row : null;
    }

    /** The object that a request names in {@code param}. */
    T get(String param, String id) {
        var row = find(id);
        if (row == null) {
            throw ApiError.missing(param, id).raise();
        }
        return row;
    }

    void put(T row) {
        int position = position(idOf.apply(row));
        if (position == rows.size()) {
            rows.add(row);
        } else {
            rows.set(position, row);
        }
    }

    List<T> all() {
        return Collections.unmodifiableList(rows);
    }

    /** Negative for a text that is no id. */
    static int position(String id) {
        int start = id.length() - POSITION_DIGITS;
        for (int i = id.length() - 1; i >= start; i--) {
            if (i < 0 || !HexFormat.isHexDigit(id.charAt(i))) {
                return -1;
            }
        }
        return HexFormat.fromHexDigits(id, start, id.length());
    }
}
