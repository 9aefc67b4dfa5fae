package dev.payonce.api.http;

import dev.payonce.platform.telemetry.Traces;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.StatusCode;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.HandlerMapping;

/** Gives each client's request a span. The span has the route and never the URL, which is the client's text. */
@Component
final class RequestSpans extends HttpFilter {
    private final transient Traces traces;

    RequestSpans(Traces traces) {
        this.traces = traces;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (!traces.exports() || !PortFilter.isClientApi(request)) {
            chain.doFilter(request, response);
            return;
        }
        Span span = traces.begin("HTTP", request.getHeader(Traces.HEADER));
        try (var _ = Traces.enter(span)) {
            chain.doFilter(request, response);
            if (request.getAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE) instanceof String route) {
                span.updateName(request.getMethod() + " " + route)
                        .setAttribute("http.request.method", request.getMethod())
                        .setAttribute("http.route", route);
            }
            span.setAttribute("http.response.status_code", response.getStatus());
            if (response.getStatus() >= 500) {
                span.setStatus(StatusCode.ERROR);
            }
        }
    }
}
