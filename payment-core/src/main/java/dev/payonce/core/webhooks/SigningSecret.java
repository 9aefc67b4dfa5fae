package dev.payonce.core.webhooks;

import dev.payonce.core.Hashes;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.Optional;

/** An endpoint's signing secret, as Standard Webhooks writes it. */
public final class SigningSecret {
    private static final String PREFIX = "whsec_";
    private static final int MIN_BYTES = 24;
    private static final int MAX_BYTES = 64;
    private static final int NEW_BYTES = 32;
    private static final SecureRandom RANDOM = new SecureRandom();

    public static final String RULE =
            "must be " + PREFIX + " and the base64 of " + MIN_BYTES + " to " + MAX_BYTES + " random bytes";

    private final byte[] key;

    private SigningSecret(byte[] key) {
        this.key = key;
    }

    public static SigningSecret random() {
        byte[] key = new byte[NEW_BYTES];
        RANDOM.nextBytes(key);
        return new SigningSecret(key);
    }

    public static Optional<SigningSecret> parse(String text) {
        try {
            byte[] key = Base64.getDecoder().decode(text.strip().replaceFirst("^" + PREFIX, ""));
            return key.length < MIN_BYTES || key.length > MAX_BYTES
                    ? Optional.empty()
                    : Optional.of(new SigningSecret(key));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }

    String reveal() {
        return PREFIX + Base64.getEncoder().encodeToString(key);
    }

    /** One signature of the header {@code webhook-signature}. */
    String sign(String id, long timestamp, byte[] body) {
        return "v1," + Base64.getEncoder().encodeToString(Hashes.hmac(key, id + "." + timestamp + ".", body));
    }
}
