package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.ClientJson;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Answers with a problem, in place of Tomcat's HTML, for requests too malformed to reach a controller. */
final class ProblemValve extends ErrorReportValve {
    private static final String MALFORMED =
            "The request's method, URL or headers are malformed, not percent-encoded, or over 8 KiB.";

    @Override
    protected void report(Request request, Response response, @Nullable Throwable failure) {
        if (response.getStatus() < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        // Tomcat refuses some bad input, such as an unknown transfer coding, with 501 or 505.
        Problem problem = switch (response.getStatus()) {
            case 501, 505 -> Problems.of(HttpStatus.BAD_REQUEST, MALFORMED);
            case 500, 503 -> Problems.unavailable("overloaded", "This server cannot take the request now.");
            default -> Problems.of(HttpStatus.valueOf(response.getStatus()), MALFORMED);
        };
        problem.headers().forEach(response::setHeader);
        response.setStatus(problem.body().status());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        try {
            Writer writer = response.getReporter();
            if (writer != null) {
                writer.write(new String(ClientJson.json(problem.body()), UTF_8));
                response.finishResponse();
            }
        } catch (IOException e) {
            // The client has gone.
        }
    }
}
