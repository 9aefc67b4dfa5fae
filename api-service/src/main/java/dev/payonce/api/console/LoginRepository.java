package dev.payonce.api.console;

import dev.payonce.api.http.Callers;
import dev.payonce.api.logins.EnvironmentOperator;
import dev.payonce.core.operations.AuditLog;
import dev.payonce.core.operations.AuditLog.Action;
import dev.payonce.core.operators.ConsoleSessions;
import dev.payonce.core.operators.Operator;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.springframework.security.authentication.UsernamePasswordAuthenticationToken;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextImpl;
import org.springframework.security.web.context.HttpRequestResponseHolder;
import org.springframework.security.web.context.SecurityContextRepository;
import org.springframework.stereotype.Component;

/** Keeps a login as a random cookie and a row in the database, so any API can take the next request. */
@Component
record LoginRepository(EnvironmentOperator environment, ConsoleSessions sessions, AuditLog audit)
        implements SecurityContextRepository {
    static final String COOKIE_NAME = "payonce_session";

    private static final SecretCookie COOKIE = new SecretCookie(COOKIE_NAME, ConsoleSecurity.HOME);

    @Override
    @SuppressWarnings("deprecation") // The interface still requires this method.
    public SecurityContext loadContext(HttpRequestResponseHolder holder) {
        return operatorOf(holder.getRequest())
                .map(operator -> UsernamePasswordAuthenticationToken.authenticated(operator, null, List.of()))
                .map(SecurityContextImpl::new)
                .orElseGet(SecurityContextImpl::new);
    }

    @Override
    public boolean containsContext(HttpServletRequest request) {
        return operatorOf(request).isPresent();
    }

    /** No filter saves a context. The login's routes call {@link #logIn} and {@link #logOut}. */
    @Override
    public void saveContext(SecurityContext context, HttpServletRequest request, HttpServletResponse response) {
        throw new UnsupportedOperationException();
    }

    /** @param method how the operator was recognized, for the audit log */
    void logIn(Operator operator, String method, HttpServletRequest request, HttpServletResponse response) {
        endSession(request);
        String token = SecretCookie.newSecret();
        audit.around(
                new Action(Callers.actor(operator, request), "login", null, method),
                () -> sessions.open(environment.hashOfSession(token), operator));
        COOKIE.set(token, ConsoleSessions.LIFE, request, response);
    }

    void logOut(HttpServletRequest request, HttpServletResponse response) {
        endSession(request);
        COOKIE.set("", Duration.ZERO, request, response);
    }

    private void endSession(HttpServletRequest request) {
        operatorOf(request)
                .ifPresent(operator -> audit.around(
                        new Action(Callers.actor(operator, request), "logout", null, null),
                        () -> hash(request).ifPresent(sessions::close)));
    }

    private Optional<Operator> operatorOf(HttpServletRequest request) {
        return hash(request).flatMap(hash -> sessions.operatorOf(hash, environment.operator()));
    }

    private Optional<byte[]> hash(HttpServletRequest request) {
        return COOKIE.read(request).map(environment::hashOfSession);
    }
}
