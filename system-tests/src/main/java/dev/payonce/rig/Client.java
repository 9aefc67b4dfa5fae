package dev.payonce.rig;

import dev.payonce.rig.Http.Reply;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** One account's client. It takes the APIs in turn, and remembers everything that it was told for the audit. */
public final class Client {
    private static final Duration GIVE_UP = Duration.ofMinutes(5);
    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(12);
    private static final Duration RETRY_PAUSE = Duration.ofMillis(250);

    /** A 2xx answer about a payment. {@code order} is null if the answer was to a GET. */
    public record Told(@Nullable Order order, String id, int version, String status) {}

    private final List<URI> apis;
    private final String apiKey;
    private final AtomicInteger turn = new AtomicInteger();
    private final Queue<Told> told = new ConcurrentLinkedQueue<>();

    public Client(List<URI> apis, String apiKey) {
        this.apis = apis;
        this.apiKey = apiKey;
    }

    public String apiKey() {
        return apiKey;
    }

    public List<Told> told() {
        return List.copyOf(told);
    }

    /** One request of any kind. Headers come as name, value, name, value. */
    public Reply send(String method, String path, @Nullable Object body, String... headers) {
        return send(Http.PATIENT, method, path, body, headers);
    }

    /** Posts once. */
    public Reply post(Order order) {
        return post(order, Http.PATIENT);
    }

    /** Posts until it is acknowledged, with the same key, as a real client does. Returns the id. */
    public String pay(Order order) {
        return insist(() -> post(order, RETRY_TIMEOUT)).text("id");
    }

    public List<String> payMany(int count) {
        return Parallel.run(count, 64, _ -> pay(Order.good()));
    }

    public JsonNode read(String id) {
        Reply reply = insist(() -> send(RETRY_TIMEOUT, "GET", "/v1/payments/" + id, null));
        remember(null, reply);
        return reply.json();
    }

    public String status(String id) {
        return read(id).path("status").asString();
    }

    /** Returns how long it took. Fails at once on another final status. */
    public Duration awaitStatus(String id, String status) {
        return Await.until(id + " is " + status, () -> {
            String now = status(id);
            if (!now.equals(status)
                    && List.of("succeeded", "failed", "canceled").contains(now)) {
                throw new AssertionError(id + " ended " + now + " and not " + status + ".");
            }
            return now.equals(status);
        });
    }

    public List<JsonNode> timeline(String id) {
        return list("/v1/payments/" + id + "/events");
    }

    public List<String> eventTypes(String id) {
        return timeline(id).stream().map(event -> event.path("type").asString()).toList();
    }

    /** Every page of a list. */
    public List<JsonNode> list(String path) {
        List<JsonNode> items = new ArrayList<>();
        String first = path + (path.contains("?") ? "&" : "?") + "limit=1000";
        for (String next = first; next != null; ) {
            String url = next;
            JsonNode page = insist(() -> send(RETRY_TIMEOUT, "GET", url, null)).json();
            page.path("data").forEach(items::add);
            JsonNode cursor = page.path("next_cursor");
            next = cursor.isNull() ? null : first + "&cursor=" + cursor.asString();
        }
        return items;
    }

    private Reply post(Order order, Duration timeout) {
        Reply reply = send(timeout, "POST", "/v1/payments", order.body(), "Idempotency-Key", order.key());
        remember(order, reply);
        return reply;
    }

    private Reply send(Duration timeout, String method, String path, @Nullable Object body, String... headers) {
        Map<String, String> all = new HashMap<>(Map.of("Authorization", "Bearer " + apiKey));
        for (int i = 0; i < headers.length; i += 2) {
            all.put(headers[i], headers[i + 1]);
        }
        URI api = apis.get(Math.floorMod(turn.getAndIncrement(), apis.size()));
        return Http.send(method, URI.create(api + path), body, all, timeout);
    }

    private void remember(@Nullable Order order, Reply reply) {
        if (reply.isSuccess()) {
            JsonNode payment = reply.json();
            told.add(new Told(
                    order,
                    payment.path("id").asString(),
                    payment.path("version").asInt(),
                    payment.path("status").asString()));
        }
    }

    /** Only a 503 or no answer is worth another try. Any other refusal is a failure of the run. */
    private static Reply insist(Supplier<Reply> request) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < GIVE_UP.toNanos()) {
            try {
                Reply reply = request.get();
                if (reply.status() != 503) {
                    return reply.ok();
                }
            } catch (UncheckedIOException noAnswer) {
                // The next try goes to the next API.
            }
            Await.pause(RETRY_PAUSE);
        }
        throw new AssertionError("No API answered within " + GIVE_UP.toMinutes() + " minutes.");
    }
}
