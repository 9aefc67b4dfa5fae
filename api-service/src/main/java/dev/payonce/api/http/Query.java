package dev.payonce.api.http;

import static java.time.temporal.ChronoUnit.MICROS;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Takes query parameters. An unknown one is refused, since a mistyped filter would otherwise list everything. */
public final class Query {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;
    private static final int MAX_CHARACTERS = 255;

    private static final Instant LAST = Instant.parse("9999-01-01T00:00:00Z");

    /** RFC 3339, where the T may be a space. A plus that was not escaped in the URL arrives as a space too. */
    private static final Pattern TIME = Pattern.compile(
            "(?<date>\\d{4}-\\d\\d-\\d\\d)[T ](?<time>[\\d:.]+)(?: ?(?:Z|UTC)| ?(?<sign>[-+ ])(?<hours>\\d\\d):?(?<minutes>\\d\\d)?)");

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

    /** Rounded up to the database's microseconds, which keeps both ends of a range exact. */
    public @Nullable Instant time(String name) {
        String text = text(name);
        if (text == null) {
            return null;
        }
        Problem refusal = Problem.badParameter(name, "must be a time with its offset, such as 2027-01-31T09:00:00Z");
        Matcher parts = TIME.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            throw refusal;
        }
        String offset = parts.group("sign") == null
                ? "Z"
                : parts.group("sign").replace(' ', '+') + parts.group("hours") + ":"
                        + (parts.group("minutes") == null ? "00" : parts.group("minutes"));
        try {
            Instant time = OffsetDateTime.parse(parts.group("date") + "T" + parts.group("time") + offset)
                    .toInstant();
            // Nothing happened outside these years, and PostgreSQL reads some others differently.
            return time.isBefore(Instant.EPOCH)
                    ? Instant.EPOCH
                    : time.isAfter(LAST) ? LAST : time.plusNanos(999).truncatedTo(MICROS);
        } catch (DateTimeParseException e) {
            throw refusal;
        }
    }

    public int limit() {
        String text = text("limit");
        int limit =
                text == null ? DEFAULT_LIMIT : text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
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

    /** Throws if there is a parameter that nobody asked for. */
    public void check() {
        for (String name : parameters.keySet()) {
            if (!known.contains(name)) {
                throw Problem.badParameter(name, "is not known");
            }
        }
    }
}
