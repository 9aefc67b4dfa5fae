package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.requests.IdempotencyKey;
import dev.payonce.core.requests.TextRules;
import jakarta.servlet.http.HttpServletRequest;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Parses the headers that the APIs understand. */
public final class RequestHeaders {
    private static final String KEY = "Idempotency-Key";
    private static final BigInteger MAX_WAIT_SECONDS = BigInteger.valueOf(30);
    private static final Pattern WAIT =
            Pattern.compile("(?:^|[,;])\\s*wait\\s*=\\s*\"?(\\d{1,30})s?\"?\\s*(?:$|[,;])", Pattern.CASE_INSENSITIVE);

    /** How long the client wants to wait for an outcome. Zero if it does not. */
    public record PreferWait(Duration duration) {}

    public record IfMatch(List<String> tags) {
        public boolean allows(int version) {
            return tags.isEmpty() || tags.contains("*") || tags.contains(Integer.toString(version));
        }
    }

    private RequestHeaders() {}

    static Optional<String> credentials(HttpServletRequest request, String scheme) {
        return Optional.ofNullable(request.getHeader("Authorization"))
                .filter(header -> header.regionMatches(true, 0, scheme + " ", 0, scheme.length() + 1))
                .map(header -> header.substring(scheme.length()).strip());
    }

    /** A malformed preference is ignored, as RFC 7240 requires. */
    static PreferWait preferWait(HttpServletRequest request) {
        for (String header : Collections.list(request.getHeaders("Prefer"))) {
            Matcher wait = WAIT.matcher(header);
            if (wait.find()) {
                BigInteger seconds = new BigInteger(wait.group(1)).min(MAX_WAIT_SECONDS);
                return new PreferWait(Duration.ofSeconds(seconds.longValue()));
            }
        }
        return new PreferWait(Duration.ZERO);
    }

    /** A weak tag counts too, because a proxy that compresses answers makes their tags weak. */
    static IfMatch ifMatch(HttpServletRequest request) {
        return new IfMatch(Collections.list(request.getHeaders("If-Match")).stream()
                .flatMap(header -> Stream.of(header.split(",", -1)))
                .map(tag -> tag.strip().replaceFirst("^W/", "").replace("\"", ""))
                .toList());
    }

    static IdempotencyKey idempotencyKey(HttpServletRequest request) {
        List<String> headers = Collections.list(request.getHeaders(KEY));
        if (headers.size() > 1) {
            throw invalidKey("must be given once");
        }
        String key = headers.isEmpty() ? "" : IdempotencyKey.unquote(decodeKey(headers.getFirst()));
        if (key.isBlank()) {
            throw Problems.badHeader(
                    "idempotency_key_missing",
                    KEY,
                    "is required: one value for each payment or refund, the same on every retry");
        }
        TextRules.objection(key, IdempotencyKey.MAX_CHARACTERS).ifPresent(rule -> {
            throw invalidKey(rule);
        });
        return IdempotencyKey.of(key);
    }

    /** Malformed bytes are refused and not replaced, since two keys that decoded to one would lose a payment. */
    private static String decodeKey(String header) {
        try {
            return UTF_8.newDecoder()
                    .decode(ByteBuffer.wrap(header.getBytes(ISO_8859_1)))
                    .toString();
        } catch (CharacterCodingException e) {
            throw invalidKey("must be ASCII or UTF-8");
        }
    }

    private static Problem invalidKey(String rule) {
        return Problems.badHeader("idempotency_key_invalid", KEY, rule);
    }
}
