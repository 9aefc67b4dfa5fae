package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.Hashes;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import jakarta.servlet.http.HttpServletRequest;
import java.security.MessageDigest;
import java.util.Base64;
import org.springframework.stereotype.Component;

/** The operator's credentials, for the console and the admin API. */
@Component
public final class OperatorCredentials {
    /** Wrong guesses are not throttled, so the password itself must be beyond guessing. */
    private static final int MIN_PASSWORD_LENGTH = 16;

    private static final int MAX_ADDRESS_LENGTH = 200;

    private final String user;
    private final byte[] expected;

    OperatorCredentials(Settings settings) {
        this.user = settings.required("PAYONCE_ADMIN_USER");
        String password = settings.required("PAYONCE_ADMIN_PASSWORD");
        if (password.length() < MIN_PASSWORD_LENGTH) {
            throw new StartupException(
                    "PAYONCE_ADMIN_PASSWORD must have at least " + MIN_PASSWORD_LENGTH + " characters.");
        }
        this.expected = Hashes.sha256(basic(user, password));
    }

    /** Refuses any Origin, since a browser that remembers the credentials also sends them with another site's form. */
    boolean areSentWith(HttpServletRequest request) {
        return request.getHeader("Origin") == null
                && RequestHeaders.credentials(request, "Basic")
                        .filter(this::matchEncoded)
                        .isPresent();
    }

    /** The operator of an authenticated request. X-Forwarded-For can be forged, so the real peer is recorded too. */
    public Actor actor(HttpServletRequest request) {
        String forwarded = request.getHeader("X-Forwarded-For");
        return new Actor(
                user,
                PortFilter.isAdminApi(request) ? "api" : "console",
                forwarded == null
                        ? request.getRemoteAddr()
                        : forwarded.substring(Math.max(0, forwarded.length() - MAX_ADDRESS_LENGTH)) + " via "
                                + request.getRemoteAddr());
    }

    public String user() {
        return user;
    }

    public boolean match(String name, String password) {
        return matchEncoded(basic(name, password));
    }

    /** Keyed by the credentials, so a new password ends every session. */
    public byte[] hashOfSession(String token) {
        return Hashes.hmac(expected, "session ", token.getBytes(UTF_8));
    }

    private boolean matchEncoded(String basic) {
        return MessageDigest.isEqual(expected, Hashes.sha256(basic));
    }

    private static String basic(String name, String password) {
        return Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8));
    }
}
