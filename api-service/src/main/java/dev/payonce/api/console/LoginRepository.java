package dev.payonce.api.console;

import dev.payonce.api.http.OperatorCredentials;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Action;
import dev.payonce.core.operations.ConsoleSessions;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.springframework.http.ResponseCookie;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.crypto.keygen.BytesKeyGenerator;
import org.springframework.security.crypto.keygen.KeyGenerators;
import org.springframework.security.web.context.HttpRequestResponseHolder;
import org.springframework.security.web.context.SecurityContextRepository;
import org.springframework.web.util.WebUtils;

/** Keeps a login as a random cookie and a row in the database, so any API can take the next request. */
record LoginRepository(OperatorCredentials operator, ConsoleSessions sessions, AuditLog audit)
        implements SecurityContextRepository {
    private static final String COOKIE = "payonce_session";
    private static final BytesKeyGenerator TOKENS = KeyGenerators.secureRandom(32);

    Authentication loggedIn() {
        return UsernamePasswordAuthenticationToken.authenticated(operator.user(), null, List.of());
    }

    @Override
    @SuppressWarnings("deprecation") // The interface still requires this method.
    public SecurityContext loadContext(HttpRequestResponseHolder holder) {
        return containsContext(holder.getRequest()) ? new SecurityContextImpl(loggedIn()) : new SecurityContextImpl();
    }

    @Override
    public boolean containsContext(HttpServletRequest request) {
        return hash(request).filter(sessions::isOpen).isPresent();
    }

    /** Called at a login and, with an empty context, at a logout. */
    @Override
    public void saveContext(SecurityContext context, HttpServletRequest request, HttpServletResponse response) {
        hash(request)
                .filter(sessions::isOpen)
                .ifPresent(hash -> audit.around(action(request, "logout"), () -> sessions.close(hash)));
        if (context.getAuthentication() == null) {
            setCookie("", Duration.ZERO, request, response);
            return;
        }
        String token = HexFormat.of().formatHex(TOKENS.generateKey());
        audit.around(action(request, "login"), () -> sessions.open(operator.hashOfSession(token)));
        setCookie(token, ConsoleSessions.LIFE, request, response);
    }

    private Optional<byte[]> hash(HttpServletRequest request) {
        return Optional.ofNullable(WebUtils.getCookie(request, COOKIE))
                .map(Cookie::getValue)
                .map(operator::hashOfSession);
    }

    private Action action(HttpServletRequest request, String name) {
        return new Action(operator.actor(request), name, null, null);
    }

    private static void setCookie(
            String token, Duration life, HttpServletRequest request, HttpServletResponse response) {
        response.addHeader(
                "Set-Cookie",
                ResponseCookie.from(COOKIE, token)
                        .path(ConsoleSecurity.HOME)
                        .maxAge(life)
                        .httpOnly(true)
                        .secure(request.isSecure())
                        .sameSite("Lax")
                        .build()
                        .toString());
    }
}
