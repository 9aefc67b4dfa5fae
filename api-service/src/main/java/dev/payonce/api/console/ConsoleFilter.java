package dev.payonce.api.console;

import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;

/** The one way into the console: through Spring Security, and with a page for whatever that refuses. */
@Component
public final class ConsoleFilter {
    private final Filter security;
    private final ErrorPages errors;

    ConsoleFilter(@Qualifier(ConsoleSecurity.CHAIN) Filter security, ErrorPages errors) {
        this.security = security;
        this.errors = errors;
    }

    public static boolean leadsTo(String path) {
        return path.equals("/") || path.equals(ConsoleSecurity.HOME) || path.startsWith(ConsoleSecurity.HOME + "/");
    }

    public void enter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getRequestURI().equals("/")) {
            ConsoleSecurity.redirect(response, ConsoleSecurity.HOME);
            return;
        }
        try {
            security.doFilter(new BehindBalancer(request), response, chain);
        } catch (RuntimeException e) {
            errors.show(e, response);
        }
    }

    /** Believing this header can only make cookies stricter. */
    private static final class BehindBalancer extends HttpServletRequestWrapper {
        BehindBalancer(HttpServletRequest request) {
            super(request);
        }

        @Override
        public boolean isSecure() {
            return super.isSecure() || "https".equalsIgnoreCase(getHeader("X-Forwarded-Proto"));
        }
    }
}
