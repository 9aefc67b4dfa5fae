package dev.payonce.core.requests;

import static java.time.temporal.ChronoUnit.MICROS;
import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses times as clients write them. A time without an offset is ambiguous, and is refused. */
public final class TimeParser {
    public static final String RULE = "must be a time with its offset, such as 2027-01-31T09:00:00Z";

    private static final Instant LAST = Instant.parse("9999-01-01T00:00:00Z");

    /** RFC 3339, where the T may be a space. A plus that was not escaped in a URL arrives as a space too. */
    private static final Pattern TIME = Pattern.compile(
            "(?<date>\\d{4}-\\d\\d-\\d\\d)[T ](?<time>[\\d:.]+)(?: ?(?:Z|UTC)| ?(?<sign>[-+ ])(?<hours>\\d\\d):?(?<minutes>\\d\\d)?)");

    private TimeParser() {}

    /** Rounded up to the database's microseconds, which keeps both ends of a range exact. */
    public static Optional<Instant> parse(String text) {
        Matcher parts = TIME.matcher(text.strip().toUpperCase(Locale.ROOT));
        if (!parts.matches()) {
            return Optional.empty();
        }
        String offset = parts.group("sign") == null
                ? "Z"
                : parts.group("sign").replace(' ', '+') + parts.group("hours") + ":"
                        + requireNonNullElse(parts.group("minutes"), "00");
        try {
            Instant time = OffsetDateTime.parse(parts.group("date") + "T" + parts.group("time") + offset)
                    .toInstant();
            // No payment lies outside these years, and PostgreSQL would misread some years outside them.
            return Optional.of(
                    time.isBefore(Instant.EPOCH)
                            ? Instant.EPOCH
                            : time.isAfter(LAST) ? LAST : time.plusNanos(999).truncatedTo(MICROS));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
