package dev.payonce.rig;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.standardwebhooks.Webhook;
import com.standardwebhooks.exceptions.EmptyWebhookSecretException;
import com.standardwebhooks.exceptions.WebhookVerificationException;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.http.HttpHeaders;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A client's webhook endpoint. It verifies what it gets with the Standard Webhooks project's own library. */
public final class Receiver implements AutoCloseable {
    public static final String SECRET =
            "whsec_" + Base64.getEncoder().encodeToString("a secret that only tests know".getBytes(UTF_8));

    private static final int BACKLOG = 256;

    /** How the endpoint answers. It returns whether the event counts as taken. */
    public interface Manner {
        boolean answer(HttpExchange exchange) throws IOException;
    }

    private final HttpServer server;
    private final Queue<JsonNode> taken = new ConcurrentLinkedQueue<>();
    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicInteger forged = new AtomicInteger();
    private volatile String secret = SECRET;
    private volatile Manner manner = status(200);

    public Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), BACKLOG);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        server.setExecutor(Thread::startVirtualThread);
        server.createContext("/", this::handle);
        server.start();
    }

    public static Manner status(int status) {
        return exchange -> {
            exchange.sendResponseHeaders(status, -1);
            return status / 100 == 2;
        };
    }

    public Receiver answering(Manner next) {
        manner = next;
        return this;
    }

    public Receiver verifyingWith(String next) {
        secret = next;
        return this;
    }

    public String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/hooks";
    }

    /** Registers it for every type of event, and returns its id. */
    public String subscribe(Client client) {
        return client.send("POST", "/v1/webhook-endpoints", Map.of("url", url(), "secret", SECRET))
                .ok()
                .text("id");
    }

    /** The events that were rightly signed and answered with 2xx. */
    public List<JsonNode> taken() {
        if (forged.get() > 0) {
            throw new AssertionError(forged + " webhooks were wrongly signed.");
        }
        return List.copyOf(taken);
    }

    public int requests() {
        return requests.get();
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            requests.incrementAndGet();
            JsonNode event = JsonMapper.shared().readTree(body);
            new Webhook(secret).verify(body, HttpHeaders.of(exchange.getRequestHeaders(), (_, _) -> true));
            if (!event.path("id").asString().equals(exchange.getRequestHeaders().getFirst("webhook-id"))) {
                forged.incrementAndGet();
            } else if (manner.answer(exchange)) {
                taken.add(event);
            }
        } catch (WebhookVerificationException | EmptyWebhookSecretException e) {
            forged.incrementAndGet();
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
