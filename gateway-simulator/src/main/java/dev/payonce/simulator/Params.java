package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.netty.handler.codec.http.QueryStringDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A form-encoded body or query. Every reader refuses a bad value the way Stripe does. */
final class Params {
    private static final int MAX_PARAMS = 1024;
    private static final int MAX_TEXT_LENGTH = 5000;
    private static final int MAX_METADATA_PAIRS = 50;
    private static final int MAX_METADATA_KEY_LENGTH = 40;
    private static final int MAX_METADATA_VALUE_LENGTH = 500;

    private final Map<String, List<String>> values;

    private Params(Map<String, List<String>> values) {
        this.values = new TreeMap<>(values);
    }

    static Params parse(String form) {
        try {
            return new Params(new QueryStringDecoder(form, UTF_8, false, MAX_PARAMS, true).parameters());
        } catch (IllegalArgumentException e) {
            throw ApiError.invalid("The parameters are not properly URL-encoded.")
                    .raise();
        }
    }

    /** A name that ends in {@code [} allows any subscript. */
    void allowOnly(String... names) {
        allowOnly(Arrays.asList(names));
    }

    void allowOnly(List<String> allowed) {
        for (var name : values.keySet()) {
            boolean subscripted = name.endsWith("]") && allowed.contains(name.substring(0, name.indexOf('[') + 1));
            if (!subscripted && (name.endsWith("[") || !allowed.contains(name))) {
                throw ApiError.parameter("parameter_unknown", name, "Received unknown parameter: " + name)
                        .raise();
            }
        }
    }

    /** The value as it was sent, unchecked. */
    @Nullable
    String raw(String name) {
        var sent = values.get(name);
        return sent == null ? null : sent.getLast();
    }

    @Nullable
    String text(String name) {
        return text(name, MAX_TEXT_LENGTH);
    }

    @Nullable
    String text(String name, int maxLength) {
        var value = raw(name);
        if (value != null && value.isEmpty()) {
            throw ApiError.parameter(
                            "parameter_invalid_empty",
                            name,
                            "You passed an empty string for '" + name + "', which cannot be unset.")
                    .raise();
        }
        return value == null ? null : atMost(maxLength, name, value);
    }

    String required(String name) {
        var value = text(name);
        if (value == null) {
            throw ApiError.parameter("parameter_missing", name, "Missing required param: " + name + ".")
                    .raise();
        }
        return value;
    }

    @Nullable
    String oneOf(String name, String... choices) {
        var value = text(name);
        if (value != null && !Arrays.asList(choices).contains(value)) {
            throw ApiError.parameter(null, name, "Invalid " + name + ": must be one of " + String.join(", ", choices))
                    .raise();
        }
        return value;
    }

    boolean flag(String name) {
        return "true".equals(oneOf(name, "true", "false"));
    }

    long integer(String name, long absent) {
        return raw(name) == null ? absent : integer(name);
    }

    long integer(String name) {
        try {
            return Long.parseLong(required(name));
        } catch (NumberFormatException e) {
            throw ApiError.parameter("parameter_invalid_integer", name, "Invalid integer: " + raw(name))
                    .raise();
        }
    }

    List<String> array(String name) {
        var elements = new ArrayList<String>();
        values.forEach((sentName, sent) -> {
            if (sentName.startsWith(name) && sentName.startsWith("[", name.length())) {
                elements.addAll(sent);
            }
        });
        return elements;
    }

    /** Whether the array {@code name} was sent; {@code element} is the only value that it may contain. */
    boolean arrayOf(String name, String element) {
        var elements = array(name);
        if (!elements.stream().allMatch(element::equals)) {
            throw ApiError.parameter(null, name, "Invalid " + name + ": only " + element + " is supported.")
                    .raise();
        }
        return !elements.isEmpty();
    }

    Map<String, String> metadata() {
        var metadata = new HashMap<String, String>();
        values.forEach((name, sent) -> {
            // An empty value means that the key is not set.
            if (name.startsWith("metadata[") && !sent.getLast().isEmpty()) {
                var key = name.substring("metadata[".length(), name.length() - 1);
                if (key.isEmpty() || key.contains("[") || key.contains("]")) {
                    throw ApiError.parameter(null, "metadata", "Metadata must be pairs of plain text.")
                            .raise();
                }
                // Interned because every object repeats the same few keys.
                metadata.put(
                        atMost(MAX_METADATA_KEY_LENGTH, "metadata", key).intern(),
                        atMost(MAX_METADATA_VALUE_LENGTH, "metadata", sent.getLast()));
            }
        });
        if (metadata.size() > MAX_METADATA_PAIRS) {
            throw ApiError.parameter(null, "metadata", "Metadata can have 50 keys at most.")
                    .raise();
        }
        return metadata;
    }

    /** The same text for the same parameters in any order. */
    String canonical() {
        var text = new StringBuilder();
        values.forEach((name, sent) -> sent.forEach(
                value -> text.append('\0').append(name).append('\0').append(value)));
        return text.toString();
    }

    private static String atMost(int length, String name, String value) {
        if (value.codePointCount(0, value.length()) > length) {
            throw ApiError.parameter(null, name, "Invalid " + name + ": must be at most " + length + " characters.")
                    .raise();
        }
        return value;
    }
}
