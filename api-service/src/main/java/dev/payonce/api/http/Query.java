package dev.payonce.api.http;

import static java.time.temporal.ChronoUnit.MICROS;

import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.requests.TextRules;
import dev.payonce.core.requests.TimeParser;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** A request's query parameters. An unknown one is refused, since a mistyped filter would otherwise list everything. */
public final class Query {
    private static final int DEFAULT_LIMIT = 100;
    public static final int MAX_LIMIT = 1000;
    private static final int MAX_CHARACTERS = 255;

    private final HttpServletRequest request;
    private final Set<String> known = new HashSet<>();

    Query(HttpServletRequest request) {
        this.request = request;
    }

    public @Nullable String text(String name) {
        known.add(name);
        String[] values = request.getParameterMap().get(name);
        if (values == null) {
            return null;
        }
        if (values.length > 1) {
            throw Problems.badParameter(name, "must be given once");
        }
        TextRules.objection(values[0], MAX_CHARACTERS).ifPresent(rule -> {
            throw Problems.badParameter(name, rule);
        });
        return values[0];
    }

    /** An empty value is the same as none. Not for a filter by text, where that would list everything. */
    @Nullable
    String nonEmptyText(String name) {
        String text = text(name);
        return "".equals(text) ? null : text;
    }

    @Nullable
    Instant time(String name) {
        String text = nonEmptyText(name);
        return text == null
                ? null
                : TimeParser.parse(text).orElseThrow(() -> Problems.badParameter(name, TimeParser.RULE));
    }

    public int limit() {
        return limit(DEFAULT_LIMIT);
    }

    public int limit(int otherwise) {
        String text = nonEmptyText("limit");
        int limit = text == null ? otherwise : text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw Problems.badParameter("limit", "must be a whole number from 1 to " + MAX_LIMIT);
        }
        return limit;
    }

    /** The numbers in the cursor, or null on the first page. */
    public long @Nullable [] cursor(int numbers) {
        String text = nonEmptyText("cursor");
        return text == null ? null : Page.parseCursor(text.strip(), numbers);
    }

    /** The cursor of a list in the order of one number, or {@code start} on the first page. */
    public long after(long start) {
        long[] cursor = cursor(1);
        return cursor == null ? start : cursor[0];
    }

    /** The cursor of a list in the order of time. */
    public @Nullable ListPosition position() {
        long[] cursor = cursor(2);
        return cursor == null ? null : new ListPosition(Instant.EPOCH.plus(cursor[0], MICROS), cursor[1]);
    }

    /** Checks the query, and then fetches the page that it asks for from a list in the order of rising numbers. */
    public <T> Page<T> oldestFirst(BiFunction<Long, Integer, ResultPage<T>> list, ToLongFunction<T> seq) {
        return page(after(0), list, seq);
    }

    public <T> Page<T> newestFirst(BiFunction<Long, Integer, ResultPage<T>> list, ToLongFunction<T> seq) {
        return page(after(Long.MAX_VALUE), list, seq);
    }

    private <T> Page<T> page(long after, BiFunction<Long, Integer, ResultPage<T>> list, ToLongFunction<T> seq) {
        int limit = limit();
        check();
        return Page.of(list.apply(after, limit), seq);
    }

    /** The page that the query asks for, oldest first, of a short list that has been read whole. */
    public <T> Page<T> pageOf(List<T> all, Function<T, Instant> createdAt, Function<T, String> id) {
        ListPosition after = position();
        int limit = limit(MAX_LIMIT);
        check();
        // The id's hash orders items that were created in the same microsecond.
        Function<T, ListPosition> position = item -> new ListPosition(
                createdAt.apply(item), Integer.toUnsignedLong(id.apply(item).hashCode()));
        var order = Comparator.comparing(ListPosition::createdAt).thenComparingLong(ListPosition::seq);
        List<T> rest = all.stream()
                .filter(item -> after == null || order.compare(position.apply(item), after) > 0)
                .sorted(Comparator.comparing(position, order))
                .toList();
        return Page.byTime(ResultPage.of(rest, limit), position);
    }

    /** Throws if the query has a parameter that was never read. */
    public void check() {
        for (String name : request.getParameterMap().keySet()) {
            if (!known.contains(name)) {
                throw Problems.badParameter(name, "is not known");
            }
        }
    }
}
