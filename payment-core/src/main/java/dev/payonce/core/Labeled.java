package dev.payonce.core;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** An enum whose constants are written in lower case, in JSON and in the database. */
public interface Labeled {
    String name();

    @JsonValue
    default String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** Takes any letter case, and spaces around the label. */
    static <T extends Labeled> Optional<T> parse(T[] choices, String text) {
        return Stream.of(choices)
                .filter(choice -> choice.name().equalsIgnoreCase(text.strip()))
                .findFirst();
    }

    /** The rule that any other text breaks. */
    static String rule(Labeled[] choices) {
        return Stream.of(choices).map(Labeled::label).collect(Collectors.joining(", ", "must be one of ", ""));
    }
}
