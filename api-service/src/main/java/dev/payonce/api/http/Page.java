package dev.payonce.api.http;

import static java.util.stream.Collectors.joining;

import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One page of a list. Its cursor holds the numbers that place its last item in the list's order. */
public record Page<T>(List<T> data, @Nullable String nextCursor) {
    private static final int RADIX = 36;

    /** Eleven digits hold any time up to the year 6000 in microseconds, and nothing that overflows. */
    private static final String NUMBER = "[0-9a-z]{1,11}";

    public static <S, T> Page<T> of(List<S> found, boolean more, Function<S, long[]> position, Function<S, T> view) {
        String next = !more
                ? null
                : Arrays.stream(position.apply(found.getLast()))
                        .mapToObj(number -> Long.toString(number, RADIX))
                        .collect(joining("-", "cur_", ""));
        return new Page<>(found.stream().map(view).toList(), next);
    }

    static long[] read(String cursor, int numbers) {
        if (!cursor.matches("cur_" + NUMBER + ("-" + NUMBER).repeat(numbers - 1))) {
            throw Problem.badParameter("cursor", "must be the next_cursor of an earlier page of this list");
        }
        return Arrays.stream(cursor.substring("cur_".length()).split("-", -1))
                .mapToLong(number -> Long.parseLong(number, RADIX))
                .toArray();
    }
}
