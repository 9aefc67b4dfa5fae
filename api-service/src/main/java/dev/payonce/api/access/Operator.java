package dev.payonce.api.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.Hashes;
import dev.payonce.outbox.service.CannotStart;
import dev.payonce.outbox.service.Settings;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.Base64;
import org.springframework.stereotype.Component;

/** The operator's credentials for the admin API. */
@Component
public final class Operator {
    /** Wrong guesses are not throttled, so the password itself must be beyond guessing. */
    private static final int MIN_PASSWORD_LENGTH = 16;

    private final byte[] expected;

    Operator(Settings settings) {
        String user = settings.required("PAYONCE_ADMIN_USER");
        String password = settings.required("PAYONCE_ADMIN_PASSWORD");
        if (password.length() < MIN_PASSWORD_LENGTH) {
            throw new CannotStart("PAYONCE_ADMIN_PASSWORD must have at least " + MIN_PASSWORD_LENGTH + " characters.");
        }
        this.expected = Hashes.sha256(Base64.getEncoder().encodeToString((user + ":" + password).getBytes(UTF_8)));
    }

    /** A browser that remembers the credentials also sends them for another site's form, which this refuses. */
    public boolean sent(HttpServletRequest request) {
        return request.getHeader("Origin") == null
                && Authorization.credentials(request, "Basic")
                        .filter(given -> MessageDigest.isEqual(expected, Hashes.sha256(given)))
                        .isPresent();
    }
}
