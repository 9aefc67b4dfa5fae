package dev.payonce.api.http;

import static org.springframework.http.HttpStatus.NOT_FOUND;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import org.jooq.exception.DataAccessException;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/**
 * Keeps the client port and the admin port apart. Each serves only the paths that are listed for it, compared as they
 * were sent, so that no other spelling of a path gets past a check.
 */
@Component
@Order(1)
public final class PortFilter extends HttpFilter {
    private static final List<String> CLIENT_PATHS = List.of("/v1/", "/openapi.json", "/docs", "/webjars/");

    /** The console, which has a login of its own. */
    public interface Console {
        boolean serves(String path);

        void filter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
                throws IOException, ServletException;
    }

    private final int adminPort;
    private final transient Callers callers;
    private final transient Console console;

    PortFilter(Connectors connectors, Callers callers, Console console) {
        this.adminPort = connectors.adminPort();
        this.callers = callers;
        this.console = console;
    }

    static boolean isClientApi(HttpServletRequest request) {
        return request.getRequestURI().startsWith("/v1/");
    }

    static boolean isAdminApi(HttpServletRequest request) {
        return request.getRequestURI().startsWith("/admin/");
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try {
            if (request.getLocalPort() == adminPort) {
                filterAdminPort(request, response, chain);
            } else {
                filterClientPort(request, response, chain);
            }
        } catch (Problem | DataAccessException refused) {
            new ProblemHandler().answer(refused, request, response);
        }
    }

    private void filterAdminPort(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String path = request.getRequestURI();
        if (path.startsWith("/actuator/")) {
            chain.doFilter(request, response);
        } else if (console.serves(path)) {
            console.filter(request, response, chain);
        } else if (!isAdminApi(request)) {
            throw Problems.notFound("path on the admin port");
        } else {
            // Here already, so that a stranger does not learn which paths exist.
            callers.operator(request);
            response.setHeader("Cache-Control", "no-store");
            chain.doFilter(request, response);
        }
    }

    private void filterClientPort(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String path = request.getRequestURI();
        if (CLIENT_PATHS.stream().noneMatch(path::startsWith)) {
            throw Problems.of(NOT_FOUND, "There is no such path. The API is described at /docs.");
        }
        // Spring would drop a semicolon and what follows it, and the path would then name another object.
        if (path.indexOf(';') >= 0) {
            throw Problems.of(NOT_FOUND, "There is no such path. Write a semicolon as %3B.");
        }
        chain.doFilter(request, response);
    }
}
