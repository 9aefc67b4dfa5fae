package dev.payonce.api;

import dev.payonce.api.admin.OperatorCredentials;
import dev.payonce.api.console.ConsoleFilter;
import dev.payonce.api.http.Admission;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Server;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.stereotype.Component;

/**
 * Keeps the two ports apart. Each lets in only the paths that it lists, as they were sent, so no other spelling of a
 * path gets past a check.
 */
@Component
final class PortFilter extends HttpFilter {

    private static final List<String> CLIENT_PATHS = List.of("/v1/", "/openapi.json", "/docs", "/webjars/");

    private final int adminPort;
    private final transient OperatorCredentials operator;
    private final transient Admission admission;
    private final transient ConsoleFilter console;

    PortFilter(Server server, OperatorCredentials operator, Admission admission, ConsoleFilter console) {
        this.console = console;
        this.admission = admission;
        this.adminPort = server.adminPort();
        this.operator = operator;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        String path = request.getRequestURI();
        if (request.getLocalPort() != adminPort) {
            admitClient(path, request, response, chain);
        } else if (path.startsWith("/actuator/")) {
            chain.doFilter(request, response);
        } else if (ConsoleFilter.leadsTo(path)) {
            console.enter(request, response, chain);
        } else if (!path.startsWith("/admin/")) {
            Problem.notFound("path on the admin port").send(response);
        } else if (!operator.sent(request)) {
            Problem.unauthorized("Basic realm=\"payonce\"", "Send the operator's user and password with HTTP Basic.")
                    .send(response);
        } else {
            response.setHeader("Cache-Control", "no-store");
            chain.doFilter(request, response);
        }
    }

    private void admitClient(String path, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (CLIENT_PATHS.stream().noneMatch(path::startsWith)) {
            Problem.of(HttpStatus.NOT_FOUND, "There is no such path. The API is described at /docs.")
                    .send(response);
            return;
        }
        // Spring would drop it with what follows, and so name another object.
        if (path.indexOf(';') >= 0) {
            Problem.of(HttpStatus.NOT_FOUND, "There is no such path. Write a semicolon as %3B.")
                    .send(response);
            return;
        }
        Optional<Admission.Ticket> ticket = admission.toEnter();
        if (ticket.isEmpty()) {
            Admission.overloaded().send(response);
            return;
        }
        try (Admission.Ticket held = ticket.get()) {
            request.setAttribute(Admission.TICKET, held);
            chain.doFilter(request, response);
        }
    }
}
