package dev.payonce.api.http;

import dev.payonce.api.http.Problem.Fault;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * Takes the fields of a JSON object and gathers what is wrong with them, so that one answer names every fault. A
 * field that is absent, null or faulty reads as null. Nothing is converted from one JSON type to another.
 */
public final class Fields {
    private static final int MAX_FAULTS = 50;

    private final JsonNode object;
    private final Set<String> known = new HashSet<>();
    private final List<Fault> faults = new ArrayList<>();

    Fields(JsonNode object) {
        if (!object.isObject()) {
            throw Problem.badFields(List.of(Fault.at("", "must be a JSON object")));
        }
        this.object = object;
    }

    public void require(String... names) {
        for (String name : names) {
            if (!has(name)) {
                refuse(name, "is required");
            }
        }
    }

    public boolean has(String name) {
        return value(name) != null;
    }

    public @Nullable Integer integer(String name, int min, int max, String unit) {
        JsonNode value = value(name);
        if (value != null && value.isInt() && value.intValue() >= min && value.intValue() <= max) {
            return value.intValue();
        }
        if (value != null) {
            refuse(name, "must be a JSON integer of " + unit + ", from " + min + " to " + max);
        }
        return null;
    }

    public @Nullable String text(String name, int maxCharacters) {
        JsonNode value = value(name);
        if (value == null) {
            return null;
        }
        Optional<String> objection = objection(value, maxCharacters);
        objection.ifPresent(rule -> refuse(name, rule));
        return objection.isPresent() ? null : value.stringValue();
    }

    /** One of the words, in any letter case. */
    public @Nullable String word(String name, String... words) {
        String text = text(name, Integer.MAX_VALUE);
        if (text == null) {
            return null;
        }
        String word = text.strip().toLowerCase(Locale.ROOT);
        if (!List.of(words).contains(word)) {
            refuse(name, "must be " + String.join(" or ", words));
            return null;
        }
        return word;
    }

    /** An object of text values, in the order given. */
    public Map<String, String> pairs(String name, int maxPairs) {
        JsonNode value = value(name);
        if (value == null) {
            return Map.of();
        }
        if (!value.isObject() || value.size() > maxPairs) {
            refuse(name, "must be an object of at most " + maxPairs + " text pairs");
            return Map.of();
        }
        Map<String, String> pairs = new LinkedHashMap<>();
        value.forEachEntry((key, text) -> Text.objection(key, Integer.MAX_VALUE)
                .or(() -> objection(text, Integer.MAX_VALUE))
                .ifPresentOrElse(
                        rule -> add(pointer(name).appendProperty(key), rule),
                        () -> pairs.put(key, text.stringValue())));
        return pairs;
    }

    public void refuse(String name, String rule) {
        add(pointer(name), rule);
    }

    /** Throws if a field was refused, or if there is one that nobody asked for. */
    public void check() {
        for (String name : object.propertyNames()) {
            if (!known.contains(name)) {
                refuse(name, "is not a known field");
            }
        }
        if (!faults.isEmpty()) {
            throw Problem.badFields(faults);
        }
    }

    private @Nullable JsonNode value(String name) {
        known.add(name);
        JsonNode value = object.get(name);
        return value == null || value.isNull() ? null : value;
    }

    private void add(JsonPointer pointer, String rule) {
        if (faults.size() < MAX_FAULTS) {
            faults.add(Fault.at(pointer.toString(), rule));
        }
    }

    private static Optional<String> objection(JsonNode value, int maxCharacters) {
        return value.isString() ? Text.objection(value.stringValue(), maxCharacters) : Optional.of("must be text");
    }

    private static JsonPointer pointer(String name) {
        return JsonPointer.empty().appendProperty(name);
    }
}
