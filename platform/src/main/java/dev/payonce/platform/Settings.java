package dev.payonce.platform;

import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.springframework.boot.convert.DurationStyle;

/** The environment variables, checked as they are read. An error never quotes a value, which may be a secret. */
public final class Settings {
    private final Map<String, ?> variables;

    public Settings(Map<String, ?> variables) {
        this.variables = variables;
    }

    public String required(String name) {
        String value = text(name, "");
        if (value.isEmpty()) {
            throw new StartupException("Set " + name + ": it has no default.");
        }
        return value;
    }

    public String text(String name, String otherwise) {
        String value = variables.get(name) instanceof String given ? given.strip() : "";
        return value.isEmpty() ? otherwise : value;
    }

    public int integer(String name, int otherwise, int min, int max) {
        return parse(
                name,
                Integer.toString(otherwise),
                Integer::valueOf,
                value -> value >= min && value <= max,
                "a whole number from " + min + " to " + max);
    }

    public Duration duration(String name, String otherwise, Duration max) {
        return parse(
                name,
                otherwise,
                // A bare number could be seconds or milliseconds.
                text -> text.matches("\\d+") ? Duration.ZERO : DurationStyle.detectAndParse(text.replace(" ", "")),
                value -> value.isPositive() && value.compareTo(max) <= 0,
                "a time with its unit, such as " + otherwise + ", of at most " + max.toSeconds() + "s");
    }

    public boolean flag(String name) {
        return Boolean.parseBoolean(
                parse(name, "false", text -> text, text -> text.matches("true|false"), "true or false"));
    }

    private <T> T parse(String name, String otherwise, Function<String, T> parser, Predicate<T> valid, String rule) {
        StartupException refusal = new StartupException(name + " must be " + rule + ".");
        T value;
        try {
            value = parser.apply(text(name, otherwise).toLowerCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw refusal;
        }
        if (!valid.test(value)) {
            throw refusal;
        }
        return value;
    }
}
