package dev.payonce.core.requests;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * An idempotency key. White space and double quotes around it are not part of it, because headers, JSON and URLs each
 * keep a different share of them.
 *
 * @param plain the key without them, which is how every new key is stored
 * @param spellings the forms in which the key may be stored already, likeliest first. Up to schema version 6, keys were
 *     stored with some of that padding, and each form has its own id. The first is what those versions stored for a
 *     key that was sent the same way
 */
public record IdempotencyKey(String plain, List<String> spellings) {
    public static final int MAX_CHARACTERS = 255;

    private static final String FIELD = "idempotency_key";

    /** What HTTP strips from the ends of a header. */
    private static final Pattern HEADER_PADDING = Pattern.compile("^[ \\t]+|[ \\t]+\\z");

    boolean isPlain() {
        return spellings.size() == 1;
    }

    /** The key of a bulk request's item. */
    static IdempotencyKey of(Fields item) {
        IdempotencyKey key = item.parsed(
                FIELD,
                MAX_CHARACTERS,
                text -> Optional.of(unquote(text.strip()))
                        .filter(Predicate.not(String::isBlank))
                        .map(first -> of(first, text)),
                "");
        if (key == null) {
            throw new InvalidRequest(
                    item.has(FIELD) ? InvalidRequest.Kind.KEY_INVALID : InvalidRequest.Kind.KEY_MISSING,
                    "/" + FIELD,
                    "must be text of 1 to " + MAX_CHARACTERS + " characters");
        }
        return key;
    }

    /** A key whose first spelling is exactly this text. */
    public static IdempotencyKey of(String text) {
        return of(text, text);
    }

    private static IdempotencyKey of(String first, String sent) {
        if (trimOnce(sent).equals(sent)) {
            return new IdempotencyKey(sent, List.of(sent));
        }
        String plain = first;
        while (!trimOnce(plain).equals(plain)) {
            plain = trimOnce(plain);
        }
        String asHeader = unquote(HEADER_PADDING.matcher(sent).replaceAll(""));
        return new IdempotencyKey(
                plain,
                Stream.of(first, asHeader, sent, unquote(sent.strip()), plain)
                        .distinct()
                        .toList());
    }

    /** Removes the white space, or else one pair of quotes, unless nothing would be left. */
    private static String trimOnce(String key) {
        String stripped = key.strip();
        String inner = stripped.equals(key) ? unquote(key) : stripped;
        return inner.isBlank() ? key : inner;
    }

    /** Removes one pair of surrounding quotes, and the backslashes that escape within them. */
    public static String unquote(String key) {
        return key.length() >= 2 && key.startsWith("\"") && key.endsWith("\"")
                ? key.substring(1, key.length() - 1).replaceAll("\\\\([\\\\\"])", "$1")
                : key;
    }
}
