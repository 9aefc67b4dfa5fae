package dev.payonce.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PaymentsApiTest extends SystemTest {
    private static final String PAYMENTS = "/v1/payments";

    @Test
    void theAnswerIs202UntilTheOutcomeAndThen200() {
        Fault held = gateway.fault("confirm", "hold", "after");
        Map<String, Object> body = Order.good().body();

        Reply accepted = post("k", body);
        held.awaitFired(1);
        Reply impatient = client.send("POST", PAYMENTS, body, "Idempotency-Key", "k", "Prefer", "wait=1");
        CompletableFuture<Reply> patient = inBackground(
                () -> client.send("GET", accepted.header("Location"), null, "Prefer", "respond-async, Wait = 999"));
        held.remove();

        assertThat(List.of(accepted, impatient, patient.join(), post("\"k\"", body)))
                .extracting(reply -> "%d %s %s %s"
                        .formatted(
                                reply.status(),
                                reply.text("status"),
                                reply.header("ETag"),
                                reply.header("Idempotent-Replayed")))
                .containsExactly(
                        "202 pending \"1\" null",
                        "202 processing \"2\" true",
                        "200 succeeded \"3\" null",
                        "200 succeeded \"3\" true");
    }

    @Test
    void allWhoWaitForOnePaymentGetItsOutcome() {
        Fault held = gateway.fault("confirm", "hold", "after");
        String path = post("k", Order.good().body()).header("Location");
        held.awaitFired(1);

        List<CompletableFuture<Reply>> patient = Stream.generate(
                        () -> inBackground(() -> client.send("GET", path, null, "Prefer", "wait=30")))
                .limit(50)
                .toList();
        assertThat(client.send("GET", path, null, "Prefer", "wait=1").text("status"))
                .isEqualTo("processing");
        held.remove();

        assertThat(patient).extracting(reply -> reply.join().text("status")).containsOnly("succeeded");
    }

    @Test
    void aDeclineIsAnOutcomeAndNotAnError() {
        Reply reply = client.send(
                "POST", PAYMENTS, Order.of(Order.DECLINED_CARD).body(), "Idempotency-Key", "k", "Prefer", "wait=30");

        assertThat(reply.status() + " " + reply.text("status")).isEqualTo("200 failed");
        assertThat(reply.json().path("amount_captured").asInt()).isZero();
    }

    @Test
    void textComesBackExactlyAndMetadataStaysHere() {
        String text = " Crème brûlée 🎉 e\u0301 \"NULL\" \\ {a,b} '; -- <b> ? \n\t\u007f";
        Map<String, Object> body = request(
                "description",
                "😀".repeat(1000),
                "reference",
                text,
                "batch",
                "NULL",
                "customer",
                text,
                "metadata",
                Map.of(text, text, "", ""));
        body.put("currency", "usd");

        String id = post("k", body).ok().text("id");

        client.awaitStatus(id, "succeeded");
        JsonNode payment = client.read(id);
        body.put("currency", "USD");
        body.forEach((name, value) ->
                assertThat(payment.path(name)).isEqualTo(JsonMapper.shared().valueToTree(value)));
        assertThat(ids("reference=" + URLEncoder.encode(text, UTF_8))).containsExactly(id);
        assertThat(gateway.ledger().getLast().path("customer").asString()).isEqualTo(text);
    }

    @Test
    void theTimelineShowsThePaymentAsItWas() {
        Reply accepted = client.post(Order.of("pm_payonce_unknown"));
        String id = accepted.text("id");
        client.awaitStatus(id, "succeeded");

        List<JsonNode> events = client.timeline(id);

        assertThat(client.eventTypes(id)).containsExactly("payment.created", "payment.unknown", "payment.succeeded");
        assertThat(events.getFirst().path("data")).isEqualTo(accepted.json());
        assertThat(events.getLast().path("data")).isEqualTo(client.read(id));
        assertThat(pages(PAYMENTS + "/" + id + "/events?limit=2"))
                .isEqualTo(events.stream().map(PaymentsApiTest::id).toList())
                .doesNotHaveDuplicates();
    }

    @Test
    void eachFilterFindsItsPaymentsNewestFirst() {
        JsonNode a = settled("a", request("reference", "r1", "batch", "b1", "customer", "cus_1"));
        JsonNode b = settled("b", request("reference", "r2", "batch", "b1", "payment_method", Order.DECLINED_CARD));
        JsonNode c = settled("c", request("reference", "r1", "customer", "cus_2"));
        String createdB = b.path("created_at").asString();
        String succeededC = c.path("succeeded_at").asString();

        Map.ofEntries(
                        Map.entry("", List.of(c, b, a)),
                        Map.entry("status=Succeeded", List.of(c, a)),
                        Map.entry("status=pending", List.<JsonNode>of()),
                        Map.entry("reference=r1", List.of(c, a)),
                        Map.entry("batch=b1", List.of(b, a)),
                        Map.entry("batch=b1&status=failed", List.of(b)),
                        Map.entry("customer=cus_2", List.of(c)),
                        Map.entry("idempotency_key=b", List.of(b)),
                        Map.entry(
                                "gateway_reference="
                                        + a.path("gateway_reference").asString(),
                                List.of(a)),
                        Map.entry("created_from=" + createdB, List.of(c, b)),
                        Map.entry("created_from=" + createdB.replace("T", "%20").replace("Z", "+00:00"), List.of(c, b)),
                        Map.entry("created_to=" + createdB.toLowerCase(Locale.ROOT), List.of(a)),
                        Map.entry("succeeded_from=" + succeededC, List.of(c)),
                        Map.entry("succeeded_to=" + succeededC, List.of(a)))
                .forEach((query, expected) -> assertThat(client.list(PAYMENTS + "?" + query))
                        .as(query)
                        .isEqualTo(expected));
    }

    @Test
    void pagesHoldEachPaymentOnceThoughManyShareATime() {
        List<String> ids = client.payMany(150);
        awaitAllSucceeded(150);

        assertThat(pages(PAYMENTS + "?limit=7")).isEqualTo(ids("")).containsExactlyInAnyOrderElementsOf(ids);
        assertThat(client.send("GET", PAYMENTS, null).json().path("data")).hasSize(100);
    }

    @Test
    void largePaymentsMakeShortPagesAndNoneIsSkipped() {
        Map<String, Object> large = request("metadata", Map.of("note", "x".repeat(60_000)));
        List<String> ids = Parallel.run(100, 50, i -> post("k" + i, large).ok().text("id"));

        assertThat(client.send("GET", PAYMENTS, null).ok().json().path("data")).hasSizeBetween(30, 40);
        assertThat(ids("")).containsExactlyInAnyOrderElementsOf(ids);
    }

    @Test
    void anotherAccountSeesNothing() {
        JsonNode payment = settled("k", request());
        Client stranger = newClient();

        assertThat(stranger.send("GET", PAYMENTS + "/" + id(payment), null).status())
                .isEqualTo(404);
        assertThat(stranger.send("GET", PAYMENTS + "/" + id(payment) + "/events", null)
                        .status())
                .isEqualTo(404);
        assertThat(stranger.list(PAYMENTS + "?gateway_reference="
                        + payment.path("gateway_reference").asString()))
                .isEmpty();
    }

    @Test
    void theSpecificationsExamplesWorkAndDescribeTheAnswer() {
        JsonNode spec = Http.get(api.url().resolve("/openapi.json")).ok().json();
        JsonNode examples = spec.at("/paths/~1v1~1payments/post/requestBody/content/application~1json/examples");

        assertThat(examples.properties())
                .isNotEmpty()
                .allSatisfy(example -> assertThat(
                                post(example.getKey(), example.getValue().path("value"))
                                        .ok()
                                        .json()
                                        .propertyNames())
                        .containsExactlyElementsOf(spec.at("/components/schemas/Payment/properties")
                                .propertyNames()));
        assertThat(Pattern.compile("\"(/webjars/[^\"]+)")
                        .matcher(Http.get(api.url().resolve("/docs")).ok().body())
                        .results())
                .hasSize(2)
                .allSatisfy(asset -> Http.get(api.url().resolve(asset.group(1))).ok());
    }

    private static Map<String, Object> request(Object... members) {
        Map<String, Object> body =
                new HashMap<>(Map.of("amount", 500, "currency", "USD", "payment_method", Order.GOOD_CARD));
        for (int i = 0; i < members.length; i += 2) {
            body.put((String) members[i], members[i + 1]);
        }
        return body;
    }

    private Reply post(String key, Object body) {
        return client.send("POST", PAYMENTS, body, "Idempotency-Key", key);
    }

    private JsonNode settled(String key, Object body) {
        return client.send("POST", PAYMENTS, body, "Idempotency-Key", key, "Prefer", "wait=30")
                .ok()
                .json();
    }

    private List<String> ids(String query) {
        return client.list(PAYMENTS + "?" + query).stream()
                .map(PaymentsApiTest::id)
                .toList();
    }

    private List<String> pages(String path) {
        List<String> ids = new ArrayList<>();
        JsonNode page = client.send("GET", path, null).ok().json();
        while (true) {
            page.path("data").forEach(item -> ids.add(id(item)));
            if (page.path("next_cursor").isNull()) {
                return ids;
            }
            page = client.send(
                            "GET", path + "&cursor=" + page.path("next_cursor").asString(), null)
                    .ok()
                    .json();
        }
    }

    private static String id(JsonNode object) {
        return object.path("id").asString();
    }

    @Test
    void filterBySuccessFindsAPaymentThatWaitedForWeeks() {
        String id = client.payUntil(Order.good(), "succeeded");
        JsonNode payment = client.read(id);
        rig.execute(
                "update payment set created_at = created_at - interval '40 days' where gateway_reference = ?",
                text(payment, "gateway_reference"));

        assertThat(texts(client.list("/v1/payments?succeeded_from=" + text(payment, "succeeded_at")), "id"))
                .containsExactly(id);
    }
}
