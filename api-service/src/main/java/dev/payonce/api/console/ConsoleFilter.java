package dev.payonce.api.console;

import dev.payonce.api.http.PortFilter;
import jakarta.servlet.Filter;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.stereotype.Component;

/** Passes every request for the console through Spring Security, and shows an error page for those that it refuses. */
@Component
record ConsoleFilter(@Qualifier(ConsoleSecurity.CHAIN) Filter security, ErrorPages errors)
        implements PortFilter.Console {
    @Override
    public boolean serves(String path) {
        return path.equals("/") || path.equals(ConsoleSecurity.HOME) || path.startsWith(ConsoleSecurity.HOME + "/");
    }

    @Override
    public void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (request.getRequestURI().equals("/")) {
            ConsoleSecurity.redirect(response, ConsoleSecurity.HOME);
            return;
        }
        try {
            security.doFilter(new ForwardedRequest(request), response, chain);
        } catch (RuntimeException e) {
            errors.show(e, response);
        }
    }

    /** Trusts a load balancer's X-Forwarded-Proto. A forged one can only make cookies stricter. */
    private static final class ForwardedRequest extends HttpServletRequestWrapper {
        ForwardedRequest(HttpServletRequest request) {
            super(request);
        }

        @Override
        public boolean isSecure() {
            return super.isSecure() || "https".equalsIgnoreCase(getHeader("X-Forwarded-Proto"));
        }
    }
}
