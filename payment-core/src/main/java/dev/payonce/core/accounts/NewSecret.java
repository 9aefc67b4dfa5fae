package dev.payonce.core.accounts;

import dev.payonce.core.Hashes;
import java.security.SecureRandom;
import java.util.HexFormat;

/** An API key before it is stored. Storing the same one twice makes one key, and one account. */
public final class NewSecret {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int BYTES = 32;
    private static final int ID_BYTES = 16;

    private final String text;

    /** @param unguessable 256 bits */
    public NewSecret(byte[] unguessable) {
        this.text = "payonce_" + HexFormat.of().formatHex(unguessable, 0, BYTES);
    }

    public static NewSecret random() {
        byte[] random = new byte[BYTES];
        RANDOM.nextBytes(random);
        return new NewSecret(random);
    }

    String text() {
        return text;
    }

    /** The id of the account or the key that is made with this secret. It tells nothing about the secret. */
    String id(String prefix) {
        return prefix + HexFormat.of().formatHex(Hashes.sha256(prefix + text), 0, ID_BYTES);
    }
}
