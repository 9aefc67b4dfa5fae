package dev.payonce.stripe;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.Hashes;
import dev.payonce.core.gateway.GatewayEvent;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.refunds.RefundId;
import java.security.MessageDigest;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/**
 * Verifies and parses Stripe's webhooks.
 *
 * @param clock called only for a correct signature, so that a forged request costs no query
 */
public record StripeWebhooks(Supplier<Instant> clock) implements GatewayEvent.Reader {
    private static final Duration TOLERANCE = Duration.ofMinutes(5);
    private static final Pattern TIME = Pattern.compile("(?:^|,)\\s*t=(\\d{1,12})\\s*(?:$|,)");

    /** The header has several while a secret is being rolled. */
    private static final Pattern SIGNATURE = Pattern.compile("(?:^|,)\\s*v1=(\\p{XDigit}{64})");

    @Override
    public String signatureHeader() {
        return "Stripe-Signature";
    }

    @Override
    public Optional<String> objection(String signature, byte[] body, String secret) {
        return isValid(signature, body, secret)
                ? Optional.empty()
                : Optional.of("must sign this body, and be at most " + TOLERANCE.toMinutes() + " minutes old");
    }

    @Override
    public GatewayEvent read(JsonNode body) {
        JsonNode object = body.at("/data/object");
        String kind = text(object, "object");
        String status = text(object, "status");
        if (kind.equals("payment_intent")) {
            return new GatewayEvent.OfIntent(
                    text(object, "id"), status.equals("requires_capture"), status.matches("canceled|succeeded"));
        }
        return new GatewayEvent.OfCharge(
                text(object, "payment_intent"),
                text(object, "id"),
                RefundId.parse(text(object.path("metadata"), GatewayOptions.OUR_ID)),
                status.matches("failed|canceled"),
                kind.matches("refund|dispute")
                        || object.path("amount_refunded").asLong(0) > 0
                        || object.path("disputed").asBoolean(false));
    }

    /** PostgreSQL takes no NUL. */
    private static String text(JsonNode object, String member) {
        return object.path(member).asString("").replace("\0", "");
    }

    private boolean isValid(String header, byte[] body, String secret) {
        Matcher time = TIME.matcher(header);
        if (!time.find()) {
            return false;
        }
        byte[] expected = Hashes.hmac(secret.getBytes(UTF_8), time.group(1) + ".", body);
        Instant signedAt = Instant.ofEpochSecond(Long.parseLong(time.group(1)));
        boolean matches = SIGNATURE
                .matcher(header)
                .results()
                .anyMatch(
                        given -> MessageDigest.isEqual(expected, HexFormat.of().parseHex(given.group(1))));
        return matches && Duration.between(signedAt, clock.get()).abs().compareTo(TOLERANCE) <= 0;
    }
}
