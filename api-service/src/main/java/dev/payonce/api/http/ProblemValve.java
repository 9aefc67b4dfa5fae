package dev.payonce.api.http;

import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;

/** Answers with a problem, in place of Tomcat's HTML, for requests too malformed to reach a handler. */
final class ProblemValve extends ErrorReportValve {
    @Override
    protected void report(Request request, Response response, @Nullable Throwable failure) {
        if (response.getStatus() < 400 || response.getContentWritten() > 0 || !response.setErrorReported()) {
            return;
        }
        // Tomcat refuses some bad input, such as an unknown transfer coding, with 501 or 505.
        HttpStatus status =
                response.getStatus() > 500 ? HttpStatus.BAD_REQUEST : HttpStatus.valueOf(response.getStatus());
        Problem problem = Problem.of(status, "The request's method, path or headers are malformed or over 8 KiB.");
        response.setStatus(status.value());
        response.setContentType(MediaType.APPLICATION_PROBLEM_JSON_VALUE);
        try {
            Writer writer = response.getReporter();
            if (writer != null) {
                writer.write(Json.MAPPER.writeValueAsString(problem.body()));
                response.finishResponse();
            }
        } catch (IOException e) {
            // The client has gone.
        }
    }
}
