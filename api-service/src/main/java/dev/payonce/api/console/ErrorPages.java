package dev.payonce.api.console;

import static org.springframework.http.HttpStatus.BAD_REQUEST;
import static org.springframework.http.HttpStatus.CONFLICT;

import dev.payonce.api.http.Problem;
import dev.payonce.core.payments.Refusal;
import dev.payonce.platform.ErrorText;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.http.HttpStatus;
import org.springframework.security.web.firewall.RequestRejectedException;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;

/** Answers whatever a page of the console throws with a page. */
@ControllerAdvice(basePackageClasses = ErrorPages.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
record ErrorPages(Pages pages) {
    private static final Logger log = LoggerFactory.getLogger(ErrorPages.class);

    @ExceptionHandler
    void show(RuntimeException failure, HttpServletResponse response) throws IOException {
        if (failure instanceof UncheckedIOException) {
            // The browser has gone.
            return;
        }
        if (response.isCommitted()) {
            // Tomcat then drops the connection, so half an export cannot pass for a whole one.
            throw failure;
        }
        switch (failure) {
            case Problem problem ->
                send(HttpStatus.valueOf(problem.body().status()), problem.body().detail(), response);
            case Refusal refusal ->
                send(
                        refusal.kind() == Refusal.Kind.CHECKING ? HttpStatus.SERVICE_UNAVAILABLE : CONFLICT,
                        String.valueOf(refusal.getMessage()),
                        response);
            case InvalidParameterException _ ->
                send(BAD_REQUEST, "The address or the form is not percent-encoded UTF-8.", response);
            case RequestRejectedException _ -> send(BAD_REQUEST, "The address is malformed.", response);
            case DataAccessException e -> {
                log.warn("The console cannot read the database: {}", ErrorText.of(e));
                send(
                        HttpStatus.SERVICE_UNAVAILABLE,
                        "The database is not available, or took too long. Try again.",
                        response);
            }
            default -> {
                log.error("A page of the console failed", failure);
                send(HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong here. The API's log says what.", response);
            }
        }
    }

    private void send(HttpStatus status, String message, HttpServletResponse response) throws IOException {
        response.resetBuffer();
        response.setStatus(status.value());
        response.setHeader("Content-Disposition", "inline");
        pages.send("error", Map.of("title", status.getReasonPhrase(), "message", message), response);
    }
}
