package dev.payonce.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Signs and delivers events, off the event loop. */
final class Webhooks implements AutoCloseable {
    private static final System.Logger LOG = System.getLogger("simulator");
    private static final int MAX_COPIES = 10;
    private static final int MAX_WAITING = 10_000;
    private static final int MAX_SENDING = 16;
    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final List<Duration> WAIT_BEFORE_TRY =
            List.of(Duration.ZERO, Duration.ofMillis(250), Duration.ofSeconds(1), Duration.ofSeconds(3));

    /** Where events go; nowhere if there is no URL. */
    record Endpoint(
            @Nullable String url,
            @Nullable String secret,
            @Nullable Integer copies) {
        static final Endpoint NONE = new Endpoint(null, null, null);

        Endpoint {
            if (url != null && (secret == null || secret.isEmpty())) {
                throw new IllegalArgumentException("A webhook URL needs a secret.");
            }
            if (copies != null && (copies < 1 || copies > MAX_COPIES)) {
                throw new IllegalArgumentException("copies must be from 1 to " + MAX_COPIES + ".");
            }
        }
    }

    private final ExecutorService deliveries = Executors.newVirtualThreadPerTaskExecutor();
    private final Semaphore waiting = new Semaphore(MAX_WAITING);
    private final Semaphore sending = new Semaphore(MAX_SENDING, true);
    private final @Nullable String allowedHost;
    private Endpoint endpoint = Endpoint.NONE;

    /** Events may go to loopback and to this host, which only the command line can name. */
    Webhooks(@Nullable String allowedHost) {
        this.allowedHost = allowedHost;
    }

    void sendTo(Endpoint next) {
        if (next.url() != null && !mayReach(URI.create(next.url()))) {
            throw new IllegalArgumentException(
                    "The webhook URL must be http, on localhost, a loopback address or the --allow-webhook-host.");
        }
        endpoint = next;
    }

    // Only the host's spelling is checked, so no name is looked up in DNS.
    private boolean mayReach(URI url) {
        String host = url.getHost();
        return "http".equals(url.getScheme())
                && host != null
                && (host.equals(allowedHost) || host.matches("localhost|127(\\.\\d{1,3}){3}|\\[::1]"));
    }

    void publish(Event event) {
        var to = endpoint;
        if (to.url() == null || !event.type().sentAsWebhook) {
            return;
        }
        var body = Json.bytes(StripeJson.event(event));
        for (int copy = 0; copy < requireNonNullElse(to.copies(), 1) && waiting.tryAcquire(); copy++) {
            deliveries.execute(() -> deliver(to, body));
        }
    }

    private void deliver(Endpoint to, byte[] body) {
        try {
            for (var wait : WAIT_BEFORE_TRY) {
                Thread.sleep(wait);
                if (accepted(to, body)) {
                    return;
                }
            }
            LOG.log(System.Logger.Level.DEBUG, "Gave up on a webhook");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            waiting.release();
        }
    }

    private boolean accepted(Endpoint to, byte[] body) throws InterruptedException {
        sending.acquire();
        try {
            var request = HttpRequest.newBuilder(URI.create(requireNonNull(to.url())))
                    .timeout(TIMEOUT)
                    .header("Content-Type", "application/json; charset=utf-8")
                    .header("Stripe-Signature", signature(requireNonNull(to.secret()), body))
                    .POST(HttpRequest.BodyPublishers.ofByteArray(body))
                    .build();
            return Client.HTTP
                                    .send(request, HttpResponse.BodyHandlers.discarding())
                                    .statusCode()
                            / 100
                    == 2;
        } catch (IOException e) {
            return false;
        } finally {
            sending.release();
        }
    }

    private static String signature(String secret, byte[] body) {
        try {
            long now = Instant.now().getEpochSecond();
            var mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
            mac.update((now + ".").getBytes(UTF_8));
            return "t=" + now + ",v1=" + HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        deliveries.shutdownNow();
    }

    /** Built on the first delivery, because building it would slow every start. */
    private static final class Client {
        static final HttpClient HTTP = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .proxy(HttpClient.Builder.NO_PROXY)
                .build();
    }
}
