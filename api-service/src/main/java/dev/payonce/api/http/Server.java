package dev.payonce.api.http;

import dev.payonce.platform.Settings;
import org.apache.catalina.connector.Connector;
import org.apache.coyote.http11.Http11NioProtocol;
import org.apache.tomcat.util.threads.VirtualThreadExecutor;
import org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory;
import org.springframework.boot.web.server.WebServerFactoryCustomizer;
import org.springframework.stereotype.Component;

/** Gives Tomcat the admin port, which has its own connections and so answers however busy the clients' is. */
@Component
public final class Server implements WebServerFactoryCustomizer<TomcatServletWebServerFactory> {
    private final int adminPort;

    Server(Settings settings) {
        this.adminPort = settings.integer("PAYONCE_ADMIN_PORT", 8081, 1, 65_535);
    }

    public int adminPort() {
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
        // A batch's name may hold slashes, and is one segment of a path all the same.
        factory.addConnectorCustomizers(clients -> {
            clients.setEncodedSolidusHandling("passthrough");
            clients.setEncodedReverseSolidusHandling("passthrough");
        });
        factory.addContextCustomizers(
                context -> context.getParent().getPipeline().addValve(new ProblemValve()));
    }
}
