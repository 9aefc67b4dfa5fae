package dev.payonce.api.logins;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.Hashes;
import java.security.MessageDigest;
import java.util.Base64;
import java.util.Optional;
import java.util.UUID;

/**
 * One login by single sign-on. Its state, nonce and PKCE verifier all follow from a secret in the browser's cookie and
 * from its own id. So no API stores anything, and several tabs can log in at once.
 *
 * @param id a random part, and the page to go on to
 */
public record SignOnAttempt(String browserSecret, String id, String redirectUri) {
    private static final Base64.Encoder BASE64 = Base64.getUrlEncoder().withoutPadding();

    public static SignOnAttempt begin(String browserSecret, String nextPage, String redirectUri) {
        String id = BASE64.encodeToString((UUID.randomUUID() + " " + nextPage).getBytes(UTF_8));
        return new SignOnAttempt(browserSecret, id, redirectUri);
    }

    /** Empty unless this browser began the attempt that has this state. */
    public static Optional<SignOnAttempt> resume(String browserSecret, String state, String redirectUri) {
        return Optional.of(new SignOnAttempt(browserSecret, state.split("\\.", 2)[0], redirectUri))
                .filter(attempt -> isBase64(attempt.id()))
                .filter(attempt -> MessageDigest.isEqual(attempt.state().getBytes(UTF_8), state.getBytes(UTF_8)));
    }

    public String nextPage() {
        return new String(Base64.getUrlDecoder().decode(id), UTF_8).replaceFirst("\\S* ", "");
    }

    String state() {
        return id + "." + derive("state ");
    }

    String nonce() {
        return derive("nonce ");
    }

    String codeVerifier() {
        return derive("verifier ");
    }

    private String derive(String purpose) {
        return BASE64.encodeToString(Hashes.hmac(Hashes.sha256(browserSecret), purpose, id.getBytes(UTF_8)));
    }

    private static boolean isBase64(String text) {
        return text.matches("[\\w-]*") && text.length() % 4 != 1;
    }

    /** Leaves out the secret. */
    @Override
    public String toString() {
        return id;
    }
}
