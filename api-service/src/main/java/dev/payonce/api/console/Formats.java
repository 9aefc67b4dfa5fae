package dev.payonce.api.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.Ids;
import dev.payonce.core.money.AmountFormat;
import dev.payonce.core.money.Money;
import java.net.URLEncoder;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Values as people read them. Every time is in UTC, as the logs' are. */
final class Formats {
    private static final DateTimeFormatter TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final DateTimeFormatter CLOCK =
            DateTimeFormatter.ofPattern("HH:mm:ss", Locale.ROOT).withZone(ZoneOffset.UTC);
    private static final int SHORT_ID = 12;

    private Formats() {}

    static String money(Money money) {
        return AmountFormat.of(money.amount(), money.currency());
    }

    static String number(long number) {
        return String.format(Locale.US, "%,d", number);
    }

    static String count(long number, String noun) {
        return number(number) + " " + noun + (number == 1 ? "" : "s");
    }

    static String time(@Nullable Instant time) {
        return time == null ? "" : TIME.format(time);
    }

    static String clock(Instant time) {
        return CLOCK.format(time);
    }

    static String seconds(double seconds) {
        return span(Duration.ofMillis(Math.round(seconds * 1000)));
    }

    static String span(Instant from, Instant to) {
        return span(to.isBefore(from) ? Duration.ZERO : Duration.between(from, to));
    }

    static String span(Duration time) {
        if (time.toDays() > 0) {
            return time.toDays() + " d " + time.toHoursPart() + " h";
        }
        if (time.toHours() > 0) {
            return time.toHours() + " h " + time.toMinutesPart() + " min";
        }
        if (time.toMinutes() > 0) {
            return time.toMinutes() + " min " + time.toSecondsPart() + " s";
        }
        if (time.toSeconds() >= 10) {
            return time.toSeconds() + " s";
        }
        return time.toSeconds() > 0
                ? time.toSeconds() + "." + time.toMillisPart() / 100 + " s"
                : time.toMillis() + " ms";
    }

    /** With a capital letter and a full stop. */
    static String sentence(String text) {
        return StringUtils.capitalize(text) + (text.matches("(?s).*[.!?]") ? "" : ".");
    }

    static String shortId(Object id) {
        String whole = id.toString();
        return whole.length() > SHORT_ID ? whole.substring(0, SHORT_ID) + "…" : whole;
    }

    /** The list of payments with these parameters, given as name, value, name, value. Null leaves one out. */
    static String payments(@Nullable Object... parameters) {
        return "/console/payments" + query(parameters);
    }

    static String query(@Nullable Object... parameters) {
        StringJoiner query = new StringJoiner("&", "?", "").setEmptyValue("");
        for (int i = 0; i < parameters.length; i += 2) {
            Object value = parameters[i + 1];
            if (value != null) {
                query.add(parameters[i] + "=" + URLEncoder.encode(value.toString(), UTF_8));
            }
        }
        return query.toString();
    }

    /** The page of a payment or an account, if the text is the id of one. */
    static @Nullable String link(@Nullable String id) {
        if (Ids.parse("pay_", id).isPresent()) {
            return "/console/payments/" + id;
        }
        return Ids.parse("acct_", id).isPresent() ? "/console/accounts/" + id : null;
    }
}
