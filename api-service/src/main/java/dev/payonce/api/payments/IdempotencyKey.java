package dev.payonce.api.payments;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Text;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;

/** The Idempotency-Key header, bare or as a quoted string. */
final class IdempotencyKey {
    static final String HEADER = "Idempotency-Key";

    private static final int MAX_CHARACTERS = 255;

    private IdempotencyKey() {}

    static String of(List<String> headers) {
        if (headers.size() > 1) {
            throw invalid("must be given once");
        }
        String key = headers.isEmpty() ? "" : unquote(decode(headers.getFirst()));
        if (key.isBlank()) {
            throw Problem.badHeader(
                    "idempotency_key_missing",
                    HEADER,
                    "is required: one value for each payment, the same on every retry");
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
