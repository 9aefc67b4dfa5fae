package dev.payonce.chaos;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Consumer;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** What a client does with one payment, from posting it to its last request. */
enum Errand {
    PAY(60),
    EXPIRE_SOON(3),
    SCHEDULE(3),
    CANCEL(5),
    CAPTURE_PART(5),
    CAPTURE_AND_VOID(4),
    REFUND_TWICE(10),
    REPLACE_METADATA(4),
    SHARE_A_UNIQUE_KEY(2),
    REFUND_AT_THE_GATEWAY(2),
    DISPUTE(2);

    private static final List<Errand> DECK = Stream.of(values())
            .flatMap(errand -> Collections.nCopies(errand.share, errand).stream())
            .toList();

    private final int share;

    Errand(int share) {
        this.share = share;
    }

    static Errand draw(Random random) {
        return DECK.get(random.nextInt(DECK.size()));
    }

    /** Whether a good card must end up charged. */
    boolean mustSucceed() {
        return this != EXPIRE_SOON && this != CANCEL && this != CAPTURE_AND_VOID;
    }

    Order shape(Order order) {
        return switch (this) {
            case EXPIRE_SOON -> order.with("expires_in", 1);
            case CAPTURE_PART, CAPTURE_AND_VOID -> order.with("capture", "manual");
            case SHARE_A_UNIQUE_KEY -> order.with("unique_key", order.key());
            case SCHEDULE ->
                order.with(
                        "scheduled_at",
                        Instant.now().plusSeconds(order.amount() % 7 * 2L).toString());
            case PAY, CANCEL, REFUND_TWICE, REPLACE_METADATA, REFUND_AT_THE_GATEWAY, DISPUTE -> order;
        };
    }

    /** Any of these may be refused. The audit judges what comes of them. */
    void followUp(Client client, Gateway gateway, Order order, String id) {
        // Every currency in the run takes a multiple of 100.
        Map<String, Integer> part = Map.of("amount", Math.max(100, order.amount() / 300 * 100));
        switch (this) {
            case PAY, EXPIRE_SOON, SCHEDULE -> {}
            case CANCEL -> client.cancel(id);
            case REPLACE_METADATA ->
                client.insist("PATCH", "/v1/payments/" + id, Map.of("metadata", Map.of("seen", "yes")))
                        .ok();
            case SHARE_A_UNIQUE_KEY -> {
                Order rival = Order.good().with("unique_key", order.key());
                client.insist("POST", "/v1/payments", rival.body(), "Idempotency-Key", rival.key());
            }
            case CAPTURE_PART ->
                once(
                        client,
                        id,
                        "authorized",
                        _ -> client.ask("capture", id, part).ok());
            case CAPTURE_AND_VOID ->
                once(
                        client,
                        id,
                        "authorized",
                        _ -> Parallel.run(2, 2, i -> client.ask(i == 0 ? "capture" : "cancel", id, null)));
            case REFUND_TWICE ->
                once(
                        client,
                        id,
                        "succeeded",
                        _ -> Parallel.run(3, 3, i -> client.refund(id, order.key() + i % 2, i == 1 ? null : part)));
            case DISPUTE ->
                once(client, id, "succeeded", intent -> gateway.call("POST", "intents/" + intent + "/dispute", null));
            case REFUND_AT_THE_GATEWAY ->
                once(client, id, "succeeded", intent -> {
                    try {
                        gateway.outsider("/v1/refunds", "payment_intent=" + intent);
                    } catch (UncheckedIOException garbled) {
                        // It may have been made or not.
                    }
                });
        }
    }

    /** Waits for the outcome, and goes on with the payment's intent if it is the one wanted. */
    private static void once(Client client, String id, String wanted, Consumer<String> next) {
        JsonNode payment = client.read(id);
        while (payment.path("status").asString().matches("pending|processing|unknown")) {
            Await.pause(Duration.ofSeconds(1));
            payment = client.read(id);
        }
        if (payment.path("status").asString().equals(wanted)) {
            next.accept(payment.path("gateway_reference").asString());
        }
    }
}
