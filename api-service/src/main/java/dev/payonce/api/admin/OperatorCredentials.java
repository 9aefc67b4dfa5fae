package dev.payonce.api.admin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.http.AuthorizationHeader;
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

    /** A browser that remembers the credentials also sends them for another site's form, which this refuses. */
    public boolean sent(HttpServletRequest request) {
        return request.getHeader("Origin") == null
                && AuthorizationHeader.credentials(request, "Basic")
                        .filter(this::matches)
                        .isPresent();
    }

    /** The operator behind a request that has been let in. What a load balancer says of its address is hearsay. */
    public Actor behind(HttpServletRequest request) {
        String forwarded = request.getHeader("X-Forwarded-For");
        return new Actor(
                user,
                request.getRequestURI().startsWith("/admin/") ? "api" : "console",
                forwarded == null
                        ? request.getRemoteAddr()
                        : forwarded.substring(Math.max(0, forwarded.length() - MAX_ADDRESS_LENGTH)) + " via "
                                + request.getRemoteAddr());
    }

    public String user() {
        return user;
    }

    public boolean is(String name, String password) {
        return matches(basic(name, password));
    }

    /** Keyed by the credentials, so a new password ends every session. */
    public byte[] hashOfSession(String token) {
        return Hashes.hmac(expected, "session ", token.getBytes(UTF_8));
    }

    private boolean matches(String basic) {
        return MessageDigest.isEqual(expected, Hashes.sha256(basic));
    }

    private static String basic(String name, String password) {
        return Base64.getEncoder().encodeToString((name + ":" + password).getBytes(UTF_8));
    }
}
