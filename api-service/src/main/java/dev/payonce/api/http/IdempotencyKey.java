package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** An idempotency key, bare or as a quoted string. */
public final class IdempotencyKey {
    public static final String REPLAYED = "Idempotent-Replayed";

    private static final String HEADER = "Idempotency-Key";
    private static final String FIELD = "idempotency_key";

    private static final int MAX_CHARACTERS = 255;

    private IdempotencyKey() {}

    /** The key of a bulk request's item. */
    public static String of(Fields item) {
        String key = item.parsed(
                FIELD,
                MAX_CHARACTERS,
                text -> Optional.of(unquote(text.strip())).filter(Predicate.not(String::isBlank)),
                "");
        if (key == null) {
            throw Problem.badMember(
                    item.has(FIELD) ? "idempotency_key_invalid" : "idempotency_key_missing",
                    "/" + FIELD,
                    "must be text of 1 to " + MAX_CHARACTERS + " characters");
        }
        return key;
    }

    public static String of(HttpServletRequest request) {
        List<String> headers = Collections.list(request.getHeaders(HEADER));
        if (headers.size() > 1) {
            throw invalid("must be given once");
        }
        String key = headers.isEmpty() ? "" : unquote(decode(headers.getFirst()));
        if (key.isBlank()) {
            throw Problem.badHeader(
                    "idempotency_key_missing",
                    HEADER,
                    "is required: one value for each payment or refund, the same on every retry");
        }
        Text.objection(key, MAX_CHARACTERS).ifPresent(rule -> {
            throw invalid(rule);
        });
        return key;
    }

    /** Strictly, since two keys that decoded to one would lose a payment. */
    private static String decode(String header) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(header.getBytes(ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw invalid("must be ASCII or UTF-8");
        }
    }

    private static String unquote(String key) {
        return key.length() >= 2 && key.startsWith("\"") && key.endsWith("\"")
                ? key.substring(1, key.length() - 1).replaceAll("\\\\([\\\\\"])", "$1")
                : key;
    }

    private static Problem invalid(String rule) {
        return Problem.badHeader("idempotency_key_invalid", HEADER, rule);
    }
}
