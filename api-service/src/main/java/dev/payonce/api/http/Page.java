package dev.payonce.api.http;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.stream.Collectors.joining;

import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One page of a list. Its cursor encodes the numbers that place its last item in the list's order. */
public record Page<T>(List<T> data, @Nullable String nextCursor) {
    private static final int RADIX = 36;

    /** Eleven digits are enough for any time up to the year 6000 in microseconds, and cannot overflow. */
    private static final String NUMBER = "[0-9a-z]{1,11}";

    /** For a list in the order of one number. */
    public static <T> Page<T> of(ResultPage<T> found, ToLongFunction<T> seq) {
        List<T> items = found.items();
        return new Page<>(items, found.more() ? cursor(seq.applyAsLong(items.getLast())) : null);
    }

    public static <T> Page<T> byTime(ResultPage<T> found, Function<T, ListPosition> position) {
        List<T> items = found.items();
        return new Page<>(items, found.more() ? cursor(position.apply(items.getLast())) : null);
    }

    public <V> Page<V> map(Function<T, V> view) {
        return new Page<>(data.stream().map(view).toList(), nextCursor);
    }

    public static String cursor(long... numbers) {
        return Arrays.stream(numbers)
                .mapToObj(number -> Long.toString(number, RADIX))
                .collect(joining("-", "cur_", ""));
    }

    /** {@link Query#position} reads it back. */
    public static String cursor(ListPosition position) {
        return cursor(MICROS.between(Instant.EPOCH, position.createdAt()), position.seq());
    }

    static long[] parseCursor(String cursor, int numbers) {
        if (!cursor.matches("cur_" + NUMBER + ("-" + NUMBER).repeat(numbers - 1))) {
            throw Problems.badParameter("cursor", "must be the next_cursor of an earlier page of this list");
        }
        return Arrays.stream(cursor.substring("cur_".length()).split("-", -1))
                .mapToLong(number -> Long.parseLong(number, RADIX))
                .toArray();
    }
}
