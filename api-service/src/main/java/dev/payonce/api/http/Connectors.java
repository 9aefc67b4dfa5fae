package dev.payonce.api.http;

import dev.payonce.platform.Settings;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.AbstractProtocol;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.threads.VirtualThreadExecutor;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** Configures Tomcat's two ports. The admin port has its own connections, so it answers while the client port is full. */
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
        Http11NioProtocol protocol = new Http11NioProtocol();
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
}
