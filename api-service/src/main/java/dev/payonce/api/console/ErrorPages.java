package dev.payonce.api.console;

import static org.springframework.http.HttpStatus.BAD_REQUEST;
import static org.springframework.http.HttpStatus.CONFLICT;
import static org.springframework.http.HttpStatus.SERVICE_UNAVAILABLE;

import dev.payonce.api.http.Form;
import dev.payonce.api.http.Problem;
import dev.payonce.api.http.Problems;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.requests.InvalidRequest;
import dev.payonce.platform.ErrorText;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Optional;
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

/** Answers whatever the console throws with the login page, the page of a form that was refused, or an error page. */
@ControllerAdvice(basePackageClasses = ErrorPages.class)
@Order(Ordered.HIGHEST_PRECEDENCE)
record ErrorPages(LoginPage login) {
    private static final Logger log = LoggerFactory.getLogger(ErrorPages.class);

    @ExceptionHandler
    void answer(RuntimeException failure, HttpServletRequest request, HttpServletResponse response)
            throws IOException, ServletException {
        boolean refused = failure instanceof Problem || failure instanceof Refusal || failure instanceof InvalidRequest;
        Optional<String> page = refused ? RefusedForm.pageOf(request) : Optional.empty();
        if (failure instanceof Problem problem && problem.body().status() == HttpStatus.UNAUTHORIZED.value()) {
            login.askForLogin(request).send(request, response);
        } else if (page.isPresent()) {
            RefusedForm.showOn(page.get(), problemOf(failure), request, response);
        } else {
            show(failure, response);
        }
    }

    void show(RuntimeException failure, HttpServletResponse response) throws IOException {
        if (failure instanceof UncheckedIOException) {
            // The browser has gone.
            return;
        }
        if (response.isCommitted()) {
            // Tomcat then drops the connection, so half an export cannot pass for a whole one.
            throw failure;
        }
        Problem.View view = problemOf(failure).body();
        response.resetBuffer();
        response.setStatus(view.status());
        response.setHeader("Content-Disposition", "inline");
        new HtmlPage("error", Map.of("title", view.title(), "message", view.detail())).write(response);
    }

    private static Problem problemOf(RuntimeException failure) {
        return switch (failure) {
            case Problem thrown -> thrown;
            case InvalidRequest invalid -> Problems.of(invalid);
            case Refusal refusal when refusal.kind() == Refusal.Kind.NAME_TAKEN -> Problems.of(refusal);
            case Refusal refusal
            when refusal.kind() == Refusal.Kind.AMOUNT -> Form.invalid("amount", String.valueOf(refusal.getMessage()));
            case Refusal refusal ->
                Problems.of(
                        refusal.kind() == Refusal.Kind.CHECKING ? SERVICE_UNAVAILABLE : CONFLICT,
                        String.valueOf(refusal.getMessage()));
            case InvalidParameterException _ ->
                Problems.of(BAD_REQUEST, "The address or the form is not percent-encoded UTF-8.");
            case RequestRejectedException _ -> Problems.of(BAD_REQUEST, "The address is malformed.");
            case DataAccessException e -> {
                log.warn("The console cannot read the database: {}", ErrorText.of(e));
                yield Problems.of(SERVICE_UNAVAILABLE, "The database is not available, or took too long. Try again.");
            }
            default -> {
                log.error("A page of the console failed", failure);
                yield Problems.of(
                        HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong here. The API's log says what.");
            }
        };
    }
}
