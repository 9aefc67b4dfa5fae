package dev.payonce.api.http;

import static java.util.stream.Collectors.joining;

import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.search.OwnedPayment;
import dev.payonce.core.search.PaymentSearch;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One page of a list. Its cursor holds the numbers that place its last item in the list's order. */
public record Page<T>(List<T> data, @Nullable String nextCursor) {
    private static final int RADIX = 36;

    /** Eleven digits hold any time up to the year 6000 in microseconds, and nothing that overflows. */
    private static final String NUMBER = "[0-9a-z]{1,11}";

    public static <S, T> Page<T> of(ResultPage<S> found, Function<S, long[]> position, Function<S, T> view) {
        return new Page<>(
                found.items().stream().map(view).toList(),
                found.more() ? cursor(position.apply(found.items().getLast())) : null);
    }

    /** For a list in the order of one number. */
    public static <T> Page<T> of(ResultPage<T> found, ToLongFunction<T> seq) {
        return of(found, item -> new long[] {seq.applyAsLong(item)}, item -> item);
    }

    public static <T> Page<T> of(PaymentSearch.Results found, Function<OwnedPayment, T> view) {
        ListPosition next = found.next();
        return new Page<>(
                found.items().stream().map(view).toList(),
                next == null ? null : cursor(position(next.createdAt(), next.seq())));
    }

    /** Cuts the page that a query asks for from a short list that is read whole, oldest first. */
    public static <T> Page<T> cut(List<T> all, Query query, Function<T, Instant> createdAt, Function<T, String> id) {
        long[] after = query.cursor(2);
        int limit = query.limit(Query.MAX_LIMIT);
        query.check();
        // The id's hash only tells apart those that were made in one microsecond.
        Function<T, long[]> place = item -> position(
                createdAt.apply(item), Integer.toUnsignedLong(id.apply(item).hashCode()));
        List<T> rest = all.stream()
                .filter(item -> after == null || Arrays.compare(place.apply(item), after) > 0)
                .sorted(Comparator.comparing(place, Arrays::compare))
                .toList();
        return of(ResultPage.of(rest, limit), place, item -> item);
    }

    public static String cursor(long... numbers) {
        return Arrays.stream(numbers)
                .mapToObj(number -> Long.toString(number, RADIX))
                .collect(joining("-", "cur_", ""));
    }

    /** The place in a newest-first list, which {@link Query#position} reads back. */
    public static long[] position(Instant createdAt, long seq) {
        return new long[] {ChronoUnit.MICROS.between(Instant.EPOCH, createdAt), seq};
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
