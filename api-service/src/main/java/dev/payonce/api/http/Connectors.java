package dev.payonce.api.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.core.ClientJson;
import dev.payonce.platform.Settings;
import java.io.IOException;
import java.io.Writer;
import org.apache.catalina.connector.Connector;
import org.apache.catalina.connector.Request;
import org.apache.catalina.connector.Response;
import org.apache.catalina.valves.ErrorReportValve;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.threads.VirtualThreadExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.stereotype.Component;

/** Tomcat's two ports. The admin port has its own connections, so it answers while the client port is full. */
@Component
final class Connectors implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private final int adminPort;

    Connectors(Settings settings) {
        this.adminPort = settings.integer("PAYONCE_ADMIN_PORT", 8081, 1, 65_535);
    }

    int adminPort() {
        return adminPort;
    }

    @Override
    public void customize(TomcatServletWebServerFactory factory) {
        factory.setProtocol(WatchedEndpoint.Protocol.class.getName());
        var protocol = new WatchedEndpoint.Protocol();
        protocol.setAddress(factory.getAddress());
        protocol.setExecutor(new VirtualThreadExecutor("admin-"));
        Connector admin = new Connector(protocol);
        admin.setPort(adminPort);
        factory.addAdditionalConnectors(admin);
        factory.addConnectorCustomizers(clients -> {
            // A request beyond the cache would get new buffers in each burst. Only a full collection frees those, and
            // its pause would cause the next burst.
            ((AbstractProtocol<?>) clients.getProtocolHandler()).setProcessorCache(Admission.MAX_REQUESTS);
            // A batch's name may contain slashes, and must still be one segment of a path.
            clients.setEncodedSolidusHandling("passthrough");
            clients.setEncodedReverseSolidusHandling("passthrough");
        });
        factory.addContextCustomizers(
                context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    }

    /** Answers with a problem, in place of Tomcat's HTML, for requests too malformed to reach a controller. */
    private static final class ProblemValve extends ErrorReportValve {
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
}
