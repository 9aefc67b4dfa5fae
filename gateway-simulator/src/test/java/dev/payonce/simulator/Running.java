package dev.payonce.simulator;

import static org.assertj.core.api.Assertions.assertThat;

import com.stripe.StripeClient;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A simulator on a free port, and a plain HTTP client for it. */
final class Running implements AfterEachCallback, AutoCloseable {
    private static final Duration DEADLINE = Duration.ofSeconds(20);
    private static final HttpClient HTTP = HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(HttpClient.Builder.NO_PROXY)
            .build();

    record Response(int status, String body, boolean replayed) {
        String at(String pointer) {
            return Json.MAPPER.readTree(body).at(pointer).asString();
        }
    }

    private final GatewaySimulator simulator;

    Running() {
        this(null);
    }

    Running(Path data) {
        try {
            simulator = new GatewaySimulator(
                    new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), data, new Webhooks(null));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    StripeClient stripe(String apiKey) {
        return StripeClient.builder()
                .setApiKey(apiKey)
                .setApiBase(simulator.url())
                .setMaxNetworkRetries(0)
                .build();
    }

    /** Creates an intent of 10 dollars with that payonce_id, which is also its customer. */
    String intent(String payonceId, String card) {
        var form = "amount=1000&currency=usd&payment_method=%s&metadata[payonce_id]=%s&customer=%s"
                .formatted(card, payonceId, payonceId);
        return post("/v1/payment_intents", null, form).at("/id");
    }

    Response confirm(String intent, String key) {
        return confirmAsync(intent, key).join();
    }

    CompletableFuture<Response> confirmAsync(String intent, String key) {
        return send("POST", "/v1/payment_intents/" + intent + "/confirm", key, "off_session=true");
    }

    String status(String intent) {
        return get("/v1/payment_intents/" + intent).at("/status");
    }

    Response post(String path, String key, String form) {
        return send("POST", path, key, form).join();
    }

    Response get(String path) {
        return send("GET", path, null, "").join();
    }

    /** Takes JSON with single quotes. */
    Response control(String method, String path, String json) {
        return send(method, "/_simulator/" + path, null, json.replace('\'', '"'))
                .join();
    }

    String fault(String json) {
        var response = control("POST", "faults", json);
        assertThat(response.status()).as(response.body()).isEqualTo(200);
        return response.at("/id");
    }

    String stat(String pointer) {
        return get("/_simulator/stats").at(pointer);
    }

    /** The types of the account's events, oldest first. */
    List<String> eventTypes() {
        return Json.MAPPER
                .readTree(get("/v1/events?limit=100").body())
                .path("data")
                .valueStream()
                .map(event -> event.path("type").asString())
                .toList()
                .reversed();
    }

    /** The status and the amount received, as the ledger of a simulator with one intent shows them. */
    String ledger() {
        var lines = get("/_simulator/ledger");
        return lines.at("/status") + " " + lines.at("/amount_received");
    }

    /** Opens a page as a browser would, or posts its form. A restart changes the port, so the URL's own is ignored. */
    HttpResponse<String> browse(String url, String form) {
        var page = URI.create(url);
        var request = HttpRequest.newBuilder(URI.create(url() + page.getRawPath() + "?" + page.getRawQuery()))
                .timeout(DEADLINE);
        if (form != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(form));
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    String url() {
        return simulator.url();
    }

    private CompletableFuture<Response> send(String method, String path, String key, String body) {
        var request = HttpRequest.newBuilder(URI.create(simulator.url() + path))
                .timeout(DEADLINE)
                .header("Authorization", "Bearer sk_test_example")
                .method(method, HttpRequest.BodyPublishers.ofString(body));
        if (key != null) {
            request.header("Idempotency-Key", key);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new Response(
                        response.statusCode(),
                        response.body(),
                        response.headers().firstValue("Idempotent-Replayed").isPresent()));
    }

    @Override
    public void afterEach(ExtensionContext context) throws IOException {
        close();
    }

    @Override
    public void close() throws IOException {
        simulator.close();
    }
}
