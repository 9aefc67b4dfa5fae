package dev.payonce.telemetry;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.parts.Programs;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Order;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Slow;
import dev.payonce.system.SystemTest;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class TracesAndLogsTest extends SystemTest {
    private static final String CALLERS_TRACE = "ab".repeat(16);
    private static final String UNSAMPLED_TRACE = "cd".repeat(16);
    private static final String REFUNDS_TRACE = "ef".repeat(16);
    private static final String TO_GATEWAY =
            " > payonce-relay: publish > payonce-worker: attempt > payonce-worker: gateway ";
    private static final String PAYMENT = "payonce-api: POST /v1/payments" + TO_GATEWAY;
    private static final String REFUND = "payonce-api: POST /v1/payments/{id}/refunds" + TO_GATEWAY;

    @Test
    @Slow
    void eachPaymentsTraceRunsThroughAllThreeServicesAndIntoTheLog() throws IOException {
        try (Collector collector = new Collector()) {
            // An empty variable is an unset one.
            Map<String, String> variables = Map.of("PAYONCE_OTLP_ENDPOINT", collector.url(), "PAYONCE_LOG_FORMAT", "");
            List.of(api, relay, worker).forEach(node -> node.runAsProcess(variables));
            rig.heal();
            followTraces(collector);
        }
    }

    private void followTraces(Collector collector) {
        Client traced = new Client(List.of(api.url()), client.apiKey());
        Order troubled = Order.good();
        gateway.fault("confirm", "answer", "reset", "customer", troubled.customer());
        relay.process().freeze();
        String retried = pay(traced, troubled, traceparent(CALLERS_TRACE, "01"));
        String unsampled = pay(traced, Order.good(), traceparent(UNSAMPLED_TRACE, "00"));
        String plain = pay(traced, Order.good(), "not a traceparent");
        relay.process().thaw();
        awaitAllSucceeded(3);
        traced.send("GET", "/v1/payments/" + TEST_CARD_NUMBER + "?customer=" + TEST_CARD_NUMBER, null);
        traced.refund(plain, "refund", Map.of("amount", 100), "traceparent", traceparent(REFUNDS_TRACE, "01"))
                .ok();

        assertThat(rig.sqsProxy().sent()).anyMatch(message -> message.ids().size() == 3);
        awaitPaths(collector, REFUNDS_TRACE, REFUND + "books", REFUND + "refund");
        awaitPaths(collector, CALLERS_TRACE, PAYMENT + "create", PAYMENT + "confirm", PAYMENT + "read");
        String ownTrace = collector.spans().stream()
                .filter(span -> span.service().equals("payonce-api")
                        && plain.equals(span.attributes().get("payment_id")))
                .findFirst()
                .orElseThrow()
                .trace();
        awaitPaths(collector, ownTrace, PAYMENT + "create", PAYMENT + "confirm");
        assertThat(collector.spans())
                .filteredOn(
                        span -> span.name().equals("attempt") && span.trace().equals(CALLERS_TRACE))
                .extracting(span -> span.attributes().get("payment_id"))
                .containsExactly(retried, retried);
        assertThat(collector.spans().toString())
                .doesNotContain(UNSAMPLED_TRACE, unsampled, TEST_CARD_NUMBER, client.apiKey());

        String line = logged().stream()
                .filter(each -> each.contains(retried))
                .findFirst()
                .orElseThrow();
        JsonNode json = JsonMapper.shared().readTree(line.substring(line.indexOf('{')));
        assertThat(Stream.of("service", "level", "payment_id", "trace_id").map(member -> text(json, member)))
                .containsExactly("worker", "INFO", retried, CALLERS_TRACE);
    }

    @Test
    void noKeySecretPasswordOrCardNumberIsLogged() {
        try (Receiver failing = new Receiver().answering(Receiver.status(500))) {
            String endpoint = failing.subscribe(client);
            gateway.sendWebhooks(api, 1);
            for (String answer : List.of("401", "stored_500", "reset")) {
                gateway.fault("confirm", "answer", answer, "times", 1, "effect", "skip");
                client.payUntil(Order.good().with("description", "Card " + TEST_CARD_NUMBER), "succeeded");
            }
            client.payUntil(Order.of(Order.DECLINED_CARD), "failed");
            client.send("DELETE", "/v1/webhook-endpoints/" + endpoint, null).ok();
            rig.execute("delete from outbox where lane = 'webhooks'");
        }
        assertThat(Stream.of(
                        client.post(Order.of(TEST_CARD_NUMBER)),
                        client.send(
                                "POST",
                                "/v1/payments",
                                "{\"amount\": x" + TEST_CARD_NUMBER,
                                "Idempotency-Key",
                                TEST_CARD_NUMBER),
                        client.send("GET", "/v1/" + TEST_CARD_NUMBER + "?key=" + client.apiKey(), null),
                        client.send("PUT", "/v1/payments/" + TEST_CARD_NUMBER, null),
                        client.send("GET", "/v1/payments", null, "Authorization", "Bearer " + Programs.GATEWAY_KEY),
                        client.send(
                                "POST",
                                "/v1/gateway-events/stripe",
                                TEST_CARD_NUMBER,
                                "Stripe-Signature",
                                Gateway.WEBHOOK_SECRET),
                        rig.admin("POST", "/admin/v1/accounts", "{" + rig.adminPassword())))
                .allMatch(reply -> reply.status() / 100 == 4);
        refuseAnEndpointInTheDatabase();

        assertNoSecretIn(logged(), rig);
        assertThat(logged()).noneMatch(line -> line.contains(client.apiKey()));
        assertThat(logged()).anyMatch(line -> line.contains("confirm: HTTP 401"));
    }

    /** PostgreSQL's error then quotes the row. */
    private void refuseAnEndpointInTheDatabase() {
        rig.execute("alter table endpoint add constraint refuses_all check (false) not valid");
        try {
            Await.until("the refusal is logged", () -> {
                client.send(
                        "POST", "/v1/webhook-endpoints", Map.of("url", "http://127.0.0.1/", "secret", Receiver.SECRET));
                return logged().stream()
                        .anyMatch(line -> line.contains("Answering 503") && line.contains("refuses_all"));
            });
        } finally {
            rig.execute("alter table endpoint drop constraint refuses_all");
        }
    }

    private static String pay(Client client, Order order, String traceparent) {
        return client.insist(
                        "POST",
                        "/v1/payments",
                        order.body(),
                        "Idempotency-Key",
                        order.key(),
                        "traceparent",
                        traceparent)
                .ok()
                .text("id");
    }

    private static String traceparent(String trace, String flags) {
        return "00-" + trace + "-" + "1".repeat(16) + "-" + flags;
    }

    private static void awaitPaths(Collector collector, String trace, String... paths) {
        try {
            Await.until(
                    "the trace is whole",
                    Duration.ofSeconds(30),
                    () -> Set.copyOf(collector.paths(trace)).equals(Set.of(paths)));
        } finally {
            // Says what is missing.
            assertThat(collector.paths(trace)).containsOnly(paths);
        }
    }
}
