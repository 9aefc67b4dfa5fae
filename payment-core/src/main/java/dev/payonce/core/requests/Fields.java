package dev.payonce.core.requests;

import dev.payonce.core.money.Money;
import dev.payonce.core.requests.InvalidRequest.Fault;
import dev.payonce.core.requests.InvalidRequest.Kind;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonPointer;
import tools.jackson.databind.JsonNode;

/**
 * Reads the fields of a JSON object and collects what is wrong with them, so that one answer names every fault. A
 * field that is absent, null or faulty reads as null. Nothing is converted from one JSON type to another.
 *
 * <p>Many clients write an unset field as {@code ""}, and PHP writes an empty map as {@code []}. So an optional field
 * that is empty reads as null too, except that {@link #text} keeps an empty string.
 */
public final class Fields {
    /** The size limit of one request, whether it is sent alone or as an item of a bulk request. */
    public static final int MAX_BYTES = 64 * 1024;

    private static final int MAX_FAULTS = 50;

    private final JsonNode object;
    private final JsonPointer path;
    private final List<Fault> faults;
    private final Set<String> known = new HashSet<>();
    private final Set<String> required = new HashSet<>();
    private final List<Fields> children = new ArrayList<>();

    public Fields(JsonNode object) {
        this(object, JsonPointer.empty(), new ArrayList<>());
        if (!object.isObject()) {
            throw new InvalidRequest(Kind.BAD_FIELDS, "", "must be a JSON object");
        }
    }

    private Fields(JsonNode object, JsonPointer path, List<Fault> faults) {
        this.object = object;
        this.path = path;
        this.faults = faults;
    }

    /** Call it before the fields are read. */
    public void require(String... names) {
        for (String name : names) {
            required.add(name);
            if (!has(name)) {
                refuse(name, "is required");
            }
        }
    }

    /** An empty value of this optional field is read as it is, and not as null. Call it before the field is read. */
    public void keepEmpty(String name) {
        required.add(name);
    }

    /** Whether the object has the member at all, even if it is null or empty. */
    public boolean mentions(String name) {
        return object.has(name);
    }

    public boolean has(String name) {
        return value(name) != null;
    }

    public @Nullable Integer integer(String name, int min, int max, String unit) {
        Long value = longInRange(name, min, max, unit);
        return value == null ? null : Math.toIntExact(value);
    }

    private @Nullable Long longInRange(String name, long min, long max, String unit) {
        JsonNode value = valid(
                name,
                given -> (given.isInt() || given.isLong()) && given.longValue() >= min && given.longValue() <= max,
                "must be a JSON integer of " + unit + ", from " + min + " to " + max);
        return value == null ? null : value.longValue();
    }

    @Nullable
    Long amount() {
        return longInRange("amount", 1, Money.MAX_AMOUNT, "minor units (1999 for USD 19.99)");
    }

    /** Null if the amount is left out, which means all. Null or empty is refused: it is how clients write a NaN or a blank input. */
    public @Nullable Long amountOrAll() {
        if (mentions("amount") && !has("amount")) {
            refuse("amount", "must be a JSON integer, or be left out to mean all");
        }
        return amount();
    }

    public boolean flag(String name) {
        JsonNode value = valid(name, JsonNode::isBoolean, "must be true or false");
        return value != null && value.booleanValue();
    }

    /** The client's own text, in which an empty string is a value and is part of the fingerprint. */
    public @Nullable String text(String name, int maxCharacters) {
        JsonNode value = value(name);
        if (value == null) {
            return object.path(name).isString() ? "" : null;
        }
        Optional<String> objection = objection(value, maxCharacters);
        objection.ifPresent(rule -> refuse(name, rule));
        return objection.isPresent() ? null : value.stringValue();
    }

    public @Nullable String nonBlankText(String name, int maxCharacters) {
        return parsed(
                name,
                maxCharacters,
                text -> Optional.of(text).filter(Predicate.not(String::isBlank)),
                "must not be blank");
    }

    /** One of the words, in any letter case. */
    public @Nullable String oneOf(String name, String... words) {
        return parsed(
                name,
                Integer.MAX_VALUE,
                text -> Optional.of(text.strip().toLowerCase(Locale.ROOT)).filter(List.of(words)::contains),
                "must be " + String.join(" or ", words));
    }

    public @Nullable Instant time(String name) {
        JsonNode value = valid(
                name,
                given -> given.isString()
                        && TimeParser.parse(given.stringValue()).isPresent(),
                TimeParser.RULE);
        return value == null ? null : TimeParser.parse(value.stringValue()).orElseThrow();
    }

    /** Text that the parser accepts. Any other text is refused with the rule. */
    public <T> @Nullable T parsed(String name, int maxCharacters, Function<String, Optional<T>> parser, String rule) {
        String text = has(name) ? text(name, maxCharacters) : null;
        T value = text == null ? null : parser.apply(text).orElse(null);
        if (text != null && value == null) {
            refuse(name, rule);
        }
        return value;
    }

    /** An object of text values, in the order given. A pair whose value is null is left out. */
    public Map<String, String> pairs(String name, int maxPairs) {
        JsonNode value = valid(
                name,
                given -> isEmpty(given) || (given.isObject() && given.size() <= maxPairs),
                "must be an object of at most " + maxPairs + " text pairs");
        Map<String, String> pairs = new LinkedHashMap<>();
        if (value != null) {
            value.forEachEntry((key, text) -> {
                if (!text.isNull()) {
                    TextRules.objection(key, Integer.MAX_VALUE)
                            .or(() -> objection(text, Integer.MAX_VALUE))
                            .ifPresentOrElse(rule -> refuse(name, key, rule), () -> pairs.put(key, text.stringValue()));
                }
            });
        }
        return pairs;
    }

    /** A nested object, whose faults are reported together with this object's. */
    @Nullable
    Fields object(String name) {
        JsonNode value = valid(name, JsonNode::isObject, "must be a JSON object");
        if (value == null) {
            return null;
        }
        children.add(new Fields(value, path.appendProperty(name), faults));
        return children.getLast();
    }

    public @Nullable List<JsonNode> array(String name, int maxItems) {
        JsonNode value = valid(
                name,
                given -> given.isArray() && !given.isEmpty() && given.size() <= maxItems,
                "must be an array of 1 to " + maxItems + " items");
        return value == null ? null : value.valueStream().toList();
    }

    public void refuse(String name, String rule) {
        add(path.appendProperty(name), rule);
    }

    /** Refuses one member of an object or of an array. */
    public void refuse(String name, String member, String rule) {
        add(path.appendProperty(name).appendProperty(member), rule);
    }

    /** Throws if a field was refused, or if the object has a field that was never read. */
    public void check() {
        refuseUnknown();
        if (!faults.isEmpty()) {
            throw new InvalidRequest(Kind.BAD_FIELDS, faults);
        }
    }

    private void refuseUnknown() {
        object.propertyNames().stream()
                .filter(name -> !known.contains(name))
                .forEach(name -> refuse(name, "is not a known field"));
        children.forEach(Fields::refuseUnknown);
    }

    private @Nullable JsonNode valid(String name, Predicate<JsonNode> valid, String rule) {
        JsonNode value = value(name);
        if (value == null || valid.test(value)) {
            return value;
        }
        refuse(name, rule);
        return null;
    }

    private @Nullable JsonNode value(String name) {
        known.add(name);
        JsonNode value = object.get(name);
        return value == null || value.isNull() || (isEmpty(value) && !required.contains(name)) ? null : value;
    }

    private static boolean isEmpty(JsonNode value) {
        return value.isString() ? value.stringValue().isEmpty() : value.isContainer() && value.isEmpty();
    }

    private void add(JsonPointer pointer, String rule) {
        if (faults.size() < MAX_FAULTS) {
            faults.add(new Fault(pointer.toString(), rule));
        }
    }

    private static Optional<String> objection(JsonNode value, int maxCharacters) {
        return value.isString() ? TextRules.objection(value.stringValue(), maxCharacters) : Optional.of("must be text");
    }
}
