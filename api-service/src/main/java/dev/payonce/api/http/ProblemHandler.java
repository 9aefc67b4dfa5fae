package dev.payonce.api.http;

import dev.payonce.core.payments.Refusal;
import dev.payonce.core.requests.InvalidRequest;
import dev.payonce.platform.ErrorText;
import dev.payonce.platform.db.OverloadedException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import org.apache.tomcat.util.http.InvalidParameterException;
import org.jooq.exception.DataAccessException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.http.HttpStatus;
import org.springframework.web.ErrorResponse;
import org.springframework.web.bind.annotation.ControllerAdvice;
import org.springframework.web.bind.annotation.ExceptionHandler;

/** Answers whatever a controller of either API throws with a problem. */
@ControllerAdvice
final class ProblemHandler {
    private static final Logger log = LoggerFactory.getLogger(ProblemHandler.class);

    @ExceptionHandler
    void answer(Exception failure, HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (response.isCommitted()) {
            return;
        }
        Problem problem = switch (failure) {
            case Problem thrown -> thrown;
            case InvalidRequest invalid -> Problems.of(invalid);
            case Refusal refusal -> Problems.of(refusal);
            case OverloadedException e ->
                unavailable("overloaded", "There is more work than the database can take.", e);
            case DataAccessException e -> unavailable("database_unavailable", "The database is not available.", e);
            case InvalidParameterException _ ->
                Problems.of(HttpStatus.BAD_REQUEST, "invalid_parameter", "The query is not percent-encoded UTF-8.");
            case IOException _ -> Problems.badJson("", "it did not arrive whole");
            case ErrorResponse refusal -> {
                refusal.getHeaders().forEach((name, values) -> response.setHeader(name, String.join(", ", values)));
                HttpStatus status = HttpStatus.valueOf(refusal.getStatusCode().value());
                yield status == HttpStatus.NOT_FOUND
                        ? Problems.notFound("path")
                        : Problems.of(status, String.valueOf(refusal.getBody().getDetail()));
            }
            default -> {
                log.error("A request failed", failure);
                yield Problems.of(HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong here. It is safe to retry.");
            }
        };
        new JsonReply(problem).send(request, response);
    }

    private static Problem unavailable(String code, String cause, DataAccessException failure) {
        log.warn("Answering 503: {}", ErrorText.of(failure));
        return Problems.unavailable(code, cause);
    }
}
