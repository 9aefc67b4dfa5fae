package dev.payonce.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.Hashes;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The Stripe-Signature header. */
public final class StripeSignature {
    private static final Duration TOLERANCE = Duration.ofMinutes(5);
    private static final Pattern TIME = Pattern.compile("(?:^|,)\\s*t=(\\d{1,12})\\s*(?:$|,)");

    /** There are several while a secret is being rolled. */
    private static final Pattern SIGNATURE = Pattern.compile("(?:^|,)\\s*v1=(\\p{XDigit}{64})");

    private StripeSignature() {}

    /** Asks for {@code now} only about a true signature, so that a stranger's request costs the database nothing. */
    public static boolean isValid(String header, byte[] body, String secret, Supplier<Instant> now) {
        Matcher time = TIME.matcher(header);
        if (!time.find()) {
            return false;
        }
        byte[] expected = Hashes.hmac(secret.getBytes(UTF_8), time.group(1) + ".", body);
        return SIGNATURE
                        .matcher(header)
                        .results()
                        .anyMatch(given ->
                                MessageDigest.isEqual(expected, HexFormat.of().parseHex(given.group(1))))
                && Duration.between(Instant.ofEpochSecond(Long.parseLong(time.group(1))), now.get())
                                .abs()
                                .compareTo(TOLERANCE)
                        <= 0;
    }
}
