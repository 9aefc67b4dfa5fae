package dev.payonce.api.http;

import dev.payonce.api.http.OpenConnections.Phase;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.jooq.exception.DataAccessException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.annotation.Order;
import org.springframework.stereotype.Component;

/** Runs each request within its account's shares, and sends a JSON answer only once the request has given them back. */
@Component
@Order(0)
final class AdmissionFilter extends HttpFilter {
    private final int adminPort;
    private final transient Admission admission;
    private final transient ApiKeys apiKeys;

    AdmissionFilter(Connectors connectors, Admission admission, ApiKeys apiKeys) {
        this.adminPort = connectors.adminPort();
        this.admission = admission;
        this.apiKeys = apiKeys;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        boolean fromOperator = request.getLocalPort() == adminPort;
        // Pages and forms travel while their handler runs, so for those the deadline covers the whole request.
        WatchedEndpoint.enter(!fromOperator && PortFilter.isClientApi(request) ? Phase.WORKING : Phase.UNIDENTIFIED);
        if (WatchedEndpoint.isCrowded()) {
            response.setHeader("Connection", "close");
        }
        try (Admission.Ticket ticket = admitOrRefuse(fromOperator, request, response)) {
            if (ticket == null) {
                send(JsonReply.unsentBody(request), Phase.IN_TOMCAT, response);
            } else {
                serve(ticket, request, response, chain);
                byte[] body = JsonReply.unsentBody(request);
                ticket.keepOnlyAnswer(body.length);
                send(body, ticket.whileBytesTravel(), response);
            }
        } finally {
            // Tomcat then waits for the rest of a body that was not read, and no share covers that.
            WatchedEndpoint.enter(Body.isUnread(request) ? Phase.UNIDENTIFIED : Phase.IN_TOMCAT);
        }
    }

    private Admission.@Nullable Ticket admitOrRefuse(
            boolean fromOperator, HttpServletRequest request, HttpServletResponse response) throws IOException {
        try {
            return admission.enter(fromOperator ? Admission.OPERATORS : apiKeys.accountToShareAs(request));
        } catch (Problem | DataAccessException refused) {
            new ProblemHandler().answer(refused, request, response);
            return null;
        }
    }

    private static void send(byte[] body, Phase meanwhile, HttpServletResponse response) throws IOException {
        if (body.length > 0) {
            WatchedEndpoint.enter(meanwhile);
            response.getOutputStream().write(body);
            response.flushBuffer();
        }
    }

    private static void serve(
            Admission.Ticket ticket, HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        try {
            ticket.scope().call(() -> {
                chain.doFilter(request, response);
                return true;
            });
        } catch (IOException | ServletException | RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new ServletException(e);
        }
    }
}
