package dev.payonce.api.http;

import static java.time.temporal.ChronoUnit.MICROS;

import dev.payonce.core.ListPosition;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Takes query parameters. An unknown one is refused, since a mistyped filter would otherwise list everything. */
public final class Query {
    private static final int DEFAULT_LIMIT = 100;
    public static final int MAX_LIMIT = 1000;
    private static final int MAX_CHARACTERS = 255;

    private final Map<String, String[]> parameters;
    private final Set<String> known = new HashSet<>();

    public Query(Map<String, String[]> parameters) {
        this.parameters = parameters;
    }

    public @Nullable String text(String name) {
        known.add(name);
        String[] values = parameters.get(name);
        if (values == null) {
            return null;
        }
        if (values.length > 1) {
            throw Problem.badParameter(name, "must be given once");
        }
        Text.objection(values[0], MAX_CHARACTERS).ifPresent(rule -> {
            throw Problem.badParameter(name, rule);
        });
        return values[0];
    }

    public @Nullable Instant time(String name) {
        String text = text(name);
        return text == null ? null : Times.parse(text).orElseThrow(() -> Problem.badParameter(name, Times.RULE));
    }

    public int limit() {
        return limit(DEFAULT_LIMIT);
    }

    public int limit(int otherwise) {
        String text = text("limit");
        int limit = text == null ? otherwise : text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw Problem.badParameter("limit", "must be a whole number from 1 to " + MAX_LIMIT);
        }
        return limit;
    }

    /** The numbers in the cursor, or null on the first page. */
    public long @Nullable [] cursor(int numbers) {
        String text = text("cursor");
        return text == null ? null : Page.read(text.strip(), numbers);
    }

    /** The cursor of a list that one number orders, or that number's start on the first page. */
    public long after(long start) {
        long[] cursor = cursor(1);
        return cursor == null ? start : cursor[0];
    }

    /** The cursor of a newest-first list. */
    public @Nullable ListPosition position() {
        long[] cursor = cursor(2);
        return cursor == null ? null : new ListPosition(Instant.EPOCH.plus(cursor[0], MICROS), cursor[1]);
    }

    /** Throws if there is a parameter that nobody asked for. */
    public void check() {
        for (String name : parameters.keySet()) {
            if (!known.contains(name)) {
                throw Problem.badParameter(name, "is not known");
            }
        }
    }
}
