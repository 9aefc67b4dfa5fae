package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.api.logins.EnvironmentOperator;
import dev.payonce.api.logins.PasswordLogins;
import dev.payonce.api.logins.TrustedProxies;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.core.operations.AuditLog.Actor;
import dev.payonce.core.operators.Operator;
import jakarta.servlet.http.HttpServletRequest;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import org.springframework.security.core.Authentication;
import org.springframework.stereotype.Component;

/** Finds who sent a request: by its API key, by HTTP Basic, or by its session in the console. */
@Component
public final class Callers {
    private static final String CALLER = Callers.class.getName();
    private static final int MAX_ADDRESS_LENGTH = 200;

    private final ApiKeys apiKeys;
    private final PasswordLogins logins;
    private final EnvironmentOperator environment;
    private final TrustedProxies proxies;

    Callers(ApiKeys apiKeys, PasswordLogins logins, EnvironmentOperator environment, TrustedProxies proxies) {
        this.apiKeys = apiKeys;
        this.logins = logins;
        this.environment = environment;
        this.proxies = proxies;
    }

    /** Throws a 401 if the request has no valid key. */
    ValidKey key(HttpServletRequest request) {
        if (request.getAttribute(CALLER) instanceof ValidKey known) {
            return known;
        }
        ValidKey key = apiKeys.validKey(request);
        request.setAttribute(CALLER, key);
        return key;
    }

    /** Throws a 401 if the request is not an operator's. The admin API takes only HTTP Basic, and the console only a session. */
    Operator operator(HttpServletRequest request) {
        if (request.getAttribute(CALLER) instanceof Operator known) {
            return known;
        }
        Operator operator = (PortFilter.isAdminApi(request) ? byBasic(request) : loggedIn(request))
                .orElseThrow(() -> Problems.unauthorized(
                        "Basic realm=\"payonce\"", "Send an operator's name and password with HTTP Basic, in UTF-8."));
        request.setAttribute(CALLER, operator);
        return operator;
    }

    /** The operator whose session a request for the console has. */
    public static Optional<Operator> loggedIn(HttpServletRequest request) {
        return request.getUserPrincipal() instanceof Authentication login
                        && login.getPrincipal() instanceof Operator operator
                ? Optional.of(operator)
                : Optional.empty();
    }

    /** Empty if the name or the password is wrong. Throws a 429 if the request's address has sent too many wrong ones. */
    public Optional<Operator> byPassword(String name, String password, HttpServletRequest request) {
        return switch (logins.check(name, password, proxies.senderOf(request.getRemoteAddr(), forwardedFor(request)))) {
            case PasswordLogins.Accepted(var operator) -> Optional.of(operator);
            case PasswordLogins.Wrong() -> Optional.empty();
            case PasswordLogins.Busy() -> throw Problems.tooManyPasswordsAtOnce();
            case PasswordLogins.Blocked(var retryAfter) -> throw Problems.tooManyWrongPasswords(retryAfter);
        };
    }

    /** For the audit log. X-Forwarded-For can be forged, so the real peer is recorded too. */
    public static Actor actor(Operator operator, HttpServletRequest request) {
        String forwarded = String.join(", ", forwardedFor(request));
        return new Actor(
                operator.name(),
                PortFilter.isAdminApi(request) ? "api" : "console",
                forwarded.isEmpty()
                        ? request.getRemoteAddr()
                        : forwarded.substring(Math.max(0, forwarded.length() - MAX_ADDRESS_LENGTH)) + " via "
                                + request.getRemoteAddr());
    }

    /** Refuses any Origin, since a browser that remembers the credentials also sends them with another site's form. */
    private Optional<Operator> byBasic(HttpServletRequest request) {
        return RequestHeaders.credentials(request, "Basic")
                .filter(_ -> request.getHeader("Origin") == null)
                .flatMap(Callers::decode)
                .flatMap(pair -> {
                    // Only this operator's name can have a colon in it.
                    String special = environment.operator().name();
                    int colon = pair.startsWith(special + ":") ? special.length() : pair.indexOf(':');
                    return colon < 0
                            ? Optional.empty()
                            : byPassword(pair.substring(0, colon), pair.substring(colon + 1), request);
                });
    }

    private static Optional<String> decode(String base64) {
        try {
            return Optional.of(new String(Base64.getDecoder().decode(base64), UTF_8));
        } catch (IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static List<String> forwardedFor(HttpServletRequest request) {
        return Collections.list(request.getHeaders("X-Forwarded-For"));
    }
}
