package dev.payonce.core.events;

import dev.payonce.core.Ids;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** An event's public id. It includes the time, because a version can occur a second time after a restore. */
public record EventId(UUID subject, int millis, int version) {
    private static final Pattern FORM = Pattern.compile("evt_([0-9a-f]{32})([0-9a-f]{8})([0-9a-f]{1,7})");

    public static EventId of(UUID subject, Instant time, int version) {
        return new EventId(subject, (int) time.toEpochMilli(), version);
    }

    public static Optional<EventId> parse(String text) {
        Matcher parts = FORM.matcher(text);
        if (!parts.matches()) {
            return Optional.empty();
        }
        int millis = HexFormat.fromHexDigits(parts.group(2));
        int version = HexFormat.fromHexDigits(parts.group(3));
        return Ids.parse("", parts.group(1)).map(subject -> new EventId(subject, millis, version));
    }

    @Override
    public String toString() {
        return "evt_%s%08x%x".formatted(Ids.hex(subject), millis, version);
    }
}
