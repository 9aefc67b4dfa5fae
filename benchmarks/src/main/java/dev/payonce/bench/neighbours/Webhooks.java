package dev.payonce.bench.neighbours;

import static java.net.HttpURLConnection.HTTP_OK;
import static java.util.Objects.requireNonNull;

import dev.payonce.bench.load.JsonApi;
import dev.payonce.rig.Receiver;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;

/** An account's webhook endpoint, which notes when each event first arrives. */
final class Webhooks implements AutoCloseable {
    private final Receiver receiver = new Receiver();
    private final Map<String, Instant> arrivals = new ConcurrentHashMap<>();
    private Instant from = Instant.MAX;
    private Instant to = Instant.MAX;

    Webhooks(JsonApi account) {
        receiver.answering(exchange -> {
            Instant earlier = arrivals.putIfAbsent(exchange.getRequestHeaders().getFirst("webhook-id"), Instant.now());
            return Receiver.status(HTTP_OK).answer(exchange) && earlier == null;
        });
        subscribe(account, receiver);
    }

    /** Returns the new endpoint's id. */
    static String subscribe(JsonApi account, Receiver receiver) {
        return account.send("POST", "/v1/webhook-endpoints", Map.of("url", receiver.url(), "secret", Receiver.SECRET))
                .path("id")
                .asString();
    }

    void beginPeriod() {
        from = Instant.now();
    }

    void endPeriod() {
        to = Instant.now();
    }

    long paymentsAnnounced() {
        return receiver.taken().stream()
                .filter(event -> event.path("type").asString().equals("payment.created"))
                .count();
    }

    /** How long each event of the latest period took to arrive. The database shares this machine's clock. */
    List<Duration> delays() {
        List<Duration> delays = new ArrayList<>();
        for (JsonNode event : receiver.taken()) {
            Instant happened = Instant.parse(event.path("timestamp").asString());
            if (happened.isAfter(from) && happened.isBefore(to)) {
                delays.add(Duration.between(
                        happened, requireNonNull(arrivals.get(event.path("id").asString()))));
            }
        }
        return delays;
    }

    @Override
    public void close() {
        receiver.close();
    }
}
