package dev.payonce.rig;

import dev.payonce.rig.Http.Reply;
import java.io.UncheckedIOException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Stream;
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
    private final Map<String, Set<String>> refundIdsByKey = new ConcurrentHashMap<>();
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

    /** The ids that each refund's key was answered with. */
    public Map<String, Set<String>> refundIdsByKey() {
        return Map.copyOf(refundIdsByKey);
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
        return insist(() -> post(order, RETRY_TIMEOUT)).ok().text("id");
    }

    public List<String> payMany(int count) {
        return Parallel.run(count, 64, _ -> pay(Order.good()));
    }

    /** Pays, and waits for the status. */
    public String payUntil(Order order, String status) {
        String id = pay(order);
        awaitStatus(id, status);
        return id;
    }

    /** The results of one bulk request. */
    public List<JsonNode> payInBulk(List<Order> orders) {
        List<JsonNode> results = insist(
                        "POST",
                        "/v1/payments/bulk",
                        Map.of("payments", orders.stream().map(Order::item).toList()))
                .ok()
                .json()
                .path("results")
                .valueStream()
                .toList();
        for (int i = 0; i < results.size(); i++) {
            if (results.get(i).has("payment")) {
                remember(orders.get(i), results.get(i).path("payment"));
            }
        }
        return results;
    }

    /** Asks for a capture or a cancel until there is an answer, which may be a refusal. */
    public Reply ask(String action, String id, @Nullable Object body) {
        Reply reply = insist("POST", "/v1/payments/" + id + "/" + action, body);
        remember(null, reply);
        return reply;
    }

    public Reply cancel(String id) {
        return ask("cancel", id, null);
    }

    /** Asks for a refund until there is an answer, which may be a refusal. */
    public Reply refund(String id, String key, @Nullable Object body, String... headers) {
        String[] all = Stream.concat(Stream.of("Idempotency-Key", key), Stream.of(headers))
                .toArray(String[]::new);
        Reply reply = insist("POST", "/v1/payments/" + id + "/refunds", body, all);
        if (reply.isSuccess()) {
            refundIdsByKey
                    .computeIfAbsent(key, _ -> ConcurrentHashMap.newKeySet())
                    .add(reply.text("id"));
        }
        return reply;
    }

    /** Returns the refund's id. */
    public String refund(String id, int amount) {
        return refund(id, UUID.randomUUID().toString(), Map.of("amount", amount))
                .ok()
                .text("id");
    }

    public JsonNode get(String path) {
        return insist("GET", path, null).ok().json();
    }

    public JsonNode awaitRefund(String id, String status) {
        Await.until(
                id + " is " + status,
                () -> get("/v1/refunds/" + id).path("status").asString().equals(status));
        return get("/v1/refunds/" + id);
    }

    /** Sends a request until its answer is not a 503. */
    public Reply insist(String method, String path, @Nullable Object body, String... headers) {
        return insist(() -> send(RETRY_TIMEOUT, method, path, body, headers));
    }

    public JsonNode read(String id) {
        Reply reply = insist("GET", "/v1/payments/" + id, null).ok();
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
        return Api.allPages(path, this::get);
    }

    private Reply post(Order order, Duration timeout) {
        Reply reply = send(timeout, "POST", "/v1/payments", order.body(), "Idempotency-Key", order.key());
        remember(order, reply);
        return reply;
    }

    private Reply send(Duration timeout, String method, String path, @Nullable Object body, String... headers) {
        URI api = apis.get(Math.floorMod(turn.getAndIncrement(), apis.size()));
        return Api.client(api, apiKey).send(timeout, method, path, body, headers);
    }

    private void remember(@Nullable Order order, Reply reply) {
        if (reply.isSuccess()) {
            remember(order, reply.json());
        }
    }

    private void remember(@Nullable Order order, JsonNode payment) {
        told.add(new Told(
                order,
                payment.path("id").asString(),
                payment.path("version").asInt(),
                payment.path("status").asString()));
    }

    /** Only a 503 or no answer is worth another try. */
    private static Reply insist(Supplier<Reply> request) {
        long start = System.nanoTime();
        while (System.nanoTime() - start < GIVE_UP.toNanos()) {
            try {
                Reply reply = request.get();
                if (reply.status() != 503) {
                    return reply;
                }
            } catch (UncheckedIOException noAnswer) {
                // The next try goes to the next API.
            }
            Await.pause(RETRY_PAUSE);
        }
        throw new AssertionError("No API answered within " + GIVE_UP.toMinutes() + " minutes.");
    }
}
