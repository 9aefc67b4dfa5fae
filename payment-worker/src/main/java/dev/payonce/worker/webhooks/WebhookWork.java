package dev.payonce.worker.webhooks;

import dev.payonce.core.webhooks.DeliveryStore;
import dev.payonce.core.webhooks.DeliveryStore.Message;
import dev.payonce.core.webhooks.DeliveryStore.Try;
import dev.payonce.core.webhooks.DeliveryStore.Webhook;
import dev.payonce.core.webhooks.DestinationPolicy;
import dev.payonce.core.webhooks.WebhookUrl;
import dev.payonce.outbox.Lane;
import dev.payonce.platform.BoundedHttpClient;
import dev.payonce.platform.Settings;
import dev.payonce.platform.UnreadableHeadersException;
import dev.payonce.schema.generated.enums.LaneName;
import dev.payonce.worker.queue.Slots;
import dev.payonce.worker.queue.Work;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.hc.client5.http.classic.methods.HttpPost;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpResponse;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.jspecify.annotations.Nullable;

/** Delivers the rows of the webhooks queue. Each is one event for one endpoint, in the Standard Webhooks format. */
public final class WebhookWork implements Work, AutoCloseable {
    public static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** The answer's body is not kept. A short one is read so that its connection can be used again. */
    private static final int MAX_ANSWER_BYTES = 4096;

    private record Result(
            @Nullable Integer status, @Nullable String error, Duration retryAfter) {
        static Result of(HttpResponse answer, Instant now) {
            int status = answer.getCode();
            return new Result(status, status / 100 == 2 ? null : "HTTP " + status, RetryAfter.of(answer, now));
        }

        static Result unanswered(String error) {
            return new Result(null, error, Duration.ZERO);
        }
    }

    private final DeliveryStore webhooks;
    private final DestinationPolicy destinations;
    private final BoundedHttpClient http;

    public WebhookWork(DeliveryStore webhooks, Settings settings) {
        this.webhooks = webhooks;
        this.destinations = DestinationPolicy.from(settings);
        this.http =
                new BoundedHttpClient(TIMEOUT, Slots.capacity(Lane.WEBHOOK_SLOTS), new GuardedResolver(destinations));
    }

    @Override
    public LaneName lane() {
        return LaneName.webhooks;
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
        Result result = WebhookUrl.parse(webhook.url())
                .map(url -> destinations
                        .objection(url)
                        .map(rule -> Result.unanswered("the URL " + rule))
                        .orElseGet(() -> send(post(url, webhook, message), webhook.claimedAt())))
                .orElseGet(() -> Result.unanswered("the URL " + WebhookUrl.RULE));
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        return webhooks.recordIfLeased(
                new Try(webhook, message, took, result.status(), result.error(), result.retryAfter()));
    }

    private static HttpPost post(WebhookUrl url, Webhook webhook, Message message) {
        HttpPost post = new HttpPost(url.target());
        url.authorization().ifPresent(value -> post.setHeader("Authorization", value));
        post.setHeader("User-Agent", "Payonce");
        post.setHeader("webhook-id", message.id());
        post.setHeader("webhook-timestamp", webhook.timestamp());
        post.setHeader("webhook-signature", webhook.signatures(message));
        post.setEntity(new ByteArrayEntity(message.body(), ContentType.create("application/json")));
        return post;
    }

    /** The status line decides, even if the headers or the body after it cannot be read. */
    private Result send(HttpPost post, Instant now) {
        AtomicReference<@Nullable HttpResponse> head = new AtomicReference<>();
        try {
            return http.send(post, response -> {
                head.set(response);
                discardBody(post, response);
                return Result.of(response, now);
            });
        } catch (GuardedResolver.Refused e) {
            return Result.unanswered(GuardedResolver.Refused.REASON);
        } catch (IOException e) {
            HttpResponse answer = e instanceof UnreadableHeadersException unreadable ? unreadable.head() : head.get();
            return answer == null ? Result.unanswered(http.explain(post, e)) : Result.of(answer, now);
        }
    }

    private static void discardBody(HttpPost post, ClassicHttpResponse response) throws IOException {
        boolean tooLong = response.getEntity() != null
                && response.getEntity().getContent().readNBytes(MAX_ANSWER_BYTES).length == MAX_ANSWER_BYTES;
        if (tooLong) {
            post.cancel();
        }
    }

    @Override
    public void close() throws IOException {
        http.close();
    }
}
