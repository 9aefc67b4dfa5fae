package dev.payonce.worker.webhooks;

import dev.payonce.core.webhooks.DeliveryStore;
import dev.payonce.core.webhooks.DeliveryStore.Message;
import dev.payonce.core.webhooks.DeliveryStore.Try;
import dev.payonce.core.webhooks.DeliveryStore.Webhook;
import dev.payonce.core.webhooks.DestinationPolicy;
import dev.payonce.core.webhooks.SigningSecret;
import dev.payonce.platform.BoundedHttpClient;
import dev.payonce.platform.Settings;
import dev.payonce.worker.queue.Work;
import java.io.IOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;

/** Delivers the rows of the webhooks queue. Each is one event for one endpoint, in the Standard Webhooks format. */
public final class WebhookWork implements Work, AutoCloseable {
    public static final int SLOTS = 500;
    public static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** The answer's body is not kept. A short one is read so that its connection can be used again. */
    private static final int MAX_ANSWER_BYTES = 4096;

    private final DeliveryStore webhooks;
    private final DestinationPolicy destinations;
    private final BoundedHttpClient http;

    public WebhookWork(DeliveryStore webhooks, Settings settings) {
        this.webhooks = webhooks;
        this.destinations = DestinationPolicy.from(settings);
        this.http = new BoundedHttpClient(TIMEOUT, SLOTS, new GuardedResolver(destinations));
    }

    @Override
    public String lane() {
        return "webhooks";
    }

    @Override
    public List<Job> claim(List<Long> outboxIds) {
        return webhooks.claim(outboxIds).stream()
                .map(webhook -> new Job(webhook.lease(), () -> deliver(webhook)))
                .toList();
    }

    private boolean deliver(Webhook webhook) {
        if (webhook.message() == null) {
            return webhooks.dropIfLeased(webhook);
        }
        Message message = webhook.message().get();
        long start = System.nanoTime();
        AtomicInteger status = new AtomicInteger();
        URI url = URI.create(webhook.url());
        String error = destinations
                .objection(url)
                .map(rule -> "the URL " + rule)
                .or(() -> send(post(url, webhook, message), status))
                .orElse(null);
        return webhooks.recordIfLeased(new Try(
                webhook,
                message,
                Duration.ofNanos(System.nanoTime() - start),
                status.get() == 0 ? null : status.get(),
                error));
    }

    private static HttpPost post(URI url, Webhook webhook, Message message) {
        long timestamp = webhook.claimedAt().getEpochSecond();
        HttpPost post = new HttpPost(url);
        post.setHeader("User-Agent", "Payonce");
        post.setHeader("webhook-id", message.id());
        post.setHeader("webhook-timestamp", timestamp);
        post.setHeader(
                "webhook-signature",
                SigningSecret.parse(webhook.secret()).orElseThrow().sign(message.id(), timestamp, message.body()));
        post.setEntity(new ByteArrayEntity(message.body(), ContentType.create("application/json")));
        return post;
    }

    /** Returns what went wrong, if anything. A 2xx status is a success even if reading the body then fails. */
    private Optional<String> send(HttpPost post, AtomicInteger status) {
        try {
            http.send(post, response -> discard(post, response, status));
        } catch (GuardedResolver.Refused e) {
            return Optional.of(GuardedResolver.Refused.REASON);
        } catch (IOException e) {
            if (status.get() == 0) {
                return Optional.of(http.explain(post, e));
            }
        }
        return status.get() / 100 == 2 ? Optional.empty() : Optional.of("HTTP " + status.get());
    }

    private static boolean discard(HttpPost post, ClassicHttpResponse response, AtomicInteger status)
            throws IOException {
        status.set(response.getCode());
        boolean tooLong = response.getEntity() != null
                && response.getEntity().getContent().readNBytes(MAX_ANSWER_BYTES).length == MAX_ANSWER_BYTES;
        return tooLong && post.cancel();
    }

    @Override
    public void close() throws IOException {
        http.close();
    }
}
