package dev.payonce.dev.parts;

import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import java.net.URI;

/** The services and the simulator, wired to the given URLs and ports. */
public final class Programs {
    public static final String ADMIN_USER = "admin";
    public static final String GATEWAY_KEY = "sk_test_payonce";

    private Programs() {}

    public static Program api(String databaseUrl, int port, int adminPort, String adminPassword) {
        return service("api-service", databaseUrl, adminPort)
                .env("PAYONCE_PORT", port)
                .env("PAYONCE_ADMIN_USER", ADMIN_USER)
                .env("PAYONCE_ADMIN_PASSWORD", adminPassword);
    }

    /** A relay with no limit on the gateway's rate. */
    public static Program relay(String databaseUrl, int adminPort, Queues queues) {
        return queueService("outbox-relay", databaseUrl, adminPort, queues).env("PAYONCE_GATEWAY_RATE", 0);
    }

    public static Program worker(String databaseUrl, int adminPort, Queues queues, URI gatewayUrl) {
        return queueService("payment-worker", databaseUrl, adminPort, queues)
                .env("PAYONCE_GATEWAY_URL", gatewayUrl)
                .env("PAYONCE_GATEWAY_KEY", GATEWAY_KEY);
    }

    /** Its ledger is in memory, unless {@code args("--data", folder)} is added. */
    public static Program simulator(int port) {
        return new Program("gateway-simulator")
                // The whole ledger is in the heap.
                .jvmOptions("-Xmx2g")
                .args("--port", Integer.toString(port))
                .readyAt(Ports.url(port).resolve("/_simulator/health"));
    }

    public static URI metricsUrl(int adminPort) {
        return Ports.url(adminPort).resolve("/actuator/prometheus");
    }

    private static Program queueService(String module, String databaseUrl, int adminPort, Queues queues) {
        return service(module, databaseUrl, adminPort)
                .env("PAYONCE_SQS_ENDPOINT", queues.endpoint())
                .env("PAYONCE_PAYMENTS_QUEUE_URL", queues.payments())
                .env("PAYONCE_WEBHOOKS_QUEUE_URL", queues.webhooks());
    }

    private static Program service(String module, String databaseUrl, int adminPort) {
        return new Program(module)
                .env("PAYONCE_DATABASE_URL", databaseUrl)
                .env("PAYONCE_LOG_FORMAT", "text")
                .env("PAYONCE_BIND_ADDRESS", Ports.HOST)
                .env("PAYONCE_WEBHOOK_ALLOWED_HOSTS", "localhost,127.0.0.1,::1")
                .env("PAYONCE_ADMIN_PORT", adminPort)
                .readyAt(Ports.url(adminPort).resolve("/actuator/health/readiness"));
    }
}
