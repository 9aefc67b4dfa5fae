package dev.payonce.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.openapi.RawHttp;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Sql;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PaymentsApiTest extends SystemTest {
    private static final String PAYMENTS = "/v1/payments";

    private static final String ID_OF_KEY = """
            select encode(substr(sha256(convert_to(account.id, 'UTF8') || decode('00', 'hex') || convert_to(?, 'UTF8')
                || decode('00', 'hex') || convert_to(?, 'UTF8')), 1, 16), 'hex')::uuid
            from account join api_key on account_seq = account.seq where secret_hash = sha256(?::text::bytea)
            """;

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
    void aKeyNamesOneObjectHoweverItTravels() throws IOException {
        String id = id(settled("k", request()));
        String refunds = PAYMENTS + "/" + id + "/refunds";
        String refund = id(byHeader(refunds, "k", Map.of("amount", 5)));

        for (String key : List.of("k\u3000", "\u2003k", "\" k \"", "\"k\"\u3000", "\"\\\"k\\\"\"")) {
            assertThat(List.of(id(byHeader(PAYMENTS, key, request())), id(inBulk(key, request()))))
                    .as(key)
                    .containsOnly(id);
            assertThat(idsByKey(key)).containsExactly(id);
            assertThat(id(byHeader(refunds, key, Map.of("amount", 5)))).isEqualTo(refund);
        }
        assertThat(text(byHeader(PAYMENTS, "new\u3000", request()), "idempotency_key"))
                .isEqualTo("new");
        awaitAllSucceeded(2);
    }

    @Test
    void keysThatWereStoredWithTheirSpacesStillReplay() throws IOException {
        Map<String, Object> later = Order.nextWeek().body();
        String alone = storedAs("payment", post("1", later).json(), "alone\u3000");
        String quoted = storedAs("payment", post("2", later).json(), "quoted ");
        String twinOfHeader = storedAs("payment", post("3", later).json(), "twin\u3000");
        String twinOfItem = id(inBulk("twin", later));
        String refunds = PAYMENTS + "/" + id(settled("paid", request())) + "/refunds";
        JsonNode made = client.awaitRefund(id(byHeader(refunds, "4", Map.of("amount", 5))), "succeeded");
        String refund = storedAs("refund", made, "refund\u3000");
        UUID lost = hash("payment", "lost\u3000");
        rig.execute("insert into lost_intent (id, intent, amount, currency) values (?, 'pi_lost', 1, 'USD')", lost);

        assertThat(List.of(
                        byHeader(PAYMENTS, "alone\u3000", later),
                        inBulk("alone\u3000", later),
                        byHeader(PAYMENTS, "\"quoted \"", later),
                        inBulk("quoted ", later),
                        byHeader(PAYMENTS, "twin\u3000", later),
                        inBulk("twin\u3000", later),
                        byHeader(refunds, "refund\u3000", Map.of("amount", 5))))
                .extracting(PaymentsApiTest::id)
                .containsExactly(alone, alone, quoted, quoted, twinOfHeader, twinOfItem, refund);
        assertThat(idsByKey("twin\u3000")).containsExactly(twinOfHeader);
        // The lost intent has another amount, so the answer names the id that the key came to.
        assertThat(text(byHeader(PAYMENTS, "lost\u3000", later), "detail"))
                .contains("pay_" + lost.toString().replace("-", ""));

        rig.execute("delete from lost_intent where id = ?", lost);
        List.of(alone, quoted, twinOfHeader, twinOfItem)
                .forEach(id -> client.cancel(id).ok());
        assertThat(client.list(PAYMENTS)).hasSize(5);
    }

    @Test
    void aKeyWhoseOldIdMayBeLostWaitsForTheFirstCheckAfterTheUpgrade() throws IOException {
        try {
            // No worker takes over a check that another is making.
            rig.execute("update heartbeat set checker = incarnation(), checker_seen_at = now() + interval '1 hour'");
            rig.execute("update lane set checked_incarnation = null");
            rig.execute("update heartbeat set location = null");

            assertThat(text(byHeader(PAYMENTS, "spaced\u3000", request()), "code"))
                    .isEqualTo("checking_for_restore");
            assertThat(id(byHeader(PAYMENTS, "\"quoted\"", request()))).isEqualTo(id(inBulk("quoted\r\n", request())));
        } finally {
            rig.execute("update lane set checked_incarnation = incarnation()");
            rig.execute("update heartbeat set checker = null, checker_seen_at = null");
        }
        awaitAllSucceeded(1);
    }

    @Test
    void amountsGoUpToTheGatewaysLimitForTheirCurrency() {
        String small = id(inBulk("small", request("currency", "IDR", "amount", 150_000_000, "batch", "b")));
        String large = id(settled(
                "large", request("currency", "IDR", "amount", 999_999_999_999L, "capture", "manual", "batch", "b")));
        client.ask("capture", large, Map.of("amount", 9_000_000_000L)).ok();
        client.awaitStatus(large, "succeeded");
        client.awaitStatus(small, "succeeded");
        Reply refund =
                client.refund(large, "r", Map.of("amount", 5_000_000_000L)).ok();

        assertThat(text(client.awaitRefund(refund.text("id"), "succeeded"), "amount"))
                .isEqualTo("5000000000");
        JsonNode lastEvent = client.timeline(large).getLast();
        assertThat(Stream.of("amount", "amount_captured", "amount_refunded", "amount_refundable"))
                .map(field -> text(lastEvent, "data/" + field))
                .containsExactly("999999999999", "9000000000", "5000000000", "4000000000");
        assertThat(text(client.get("/v1/batches/b"), "amounts/succeeded/IDR")).isEqualTo("9150000000");
        assertThat(client.refund(large, "more", Map.of("amount", 4_000_000_001L))
                        .text("detail"))
                .contains("(4000000000 minor units)");
        Map.of("USD", 99_999_999L, "INR", 999_999_999L, "JPY", 9_999_999_999L)
                .forEach((currency, most) -> assertThat(post("over", request("currency", currency, "amount", most + 1))
                                .text("detail"))
                        .contains("at most " + most + " in " + currency));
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

    /** Over a plain socket, because Java's HTTP client sends only ASCII in a header. */
    private JsonNode byHeader(String path, String key, Object body) throws IOException {
        return RawHttp.post(
                        api.url().resolve(path),
                        Map.of("Authorization", "Bearer " + client.apiKey(), "Idempotency-Key", key),
                        JsonMapper.shared().writeValueAsString(body))
                .json();
    }

    private JsonNode inBulk(String key, Map<String, Object> body) {
        Map<String, Object> item = new HashMap<>(body);
        item.put("idempotency_key", key);
        return client.send("POST", PAYMENTS + "/bulk", Map.of("payments", List.of(item)))
                .ok()
                .json()
                .at("/results/0/payment");
    }

    /** Gives a payment or a refund a key that no request can store, with that key's id. Returns the id. */
    private String storedAs(String kind, JsonNode object, String key) {
        String[] prefixAndHash = id(object).split("_", 2);
        UUID hash = hash(kind, key);
        rig.execute(
                "update " + kind + " set id = ?, idempotency_key = ? where id = ?::uuid", hash, key, prefixAndHash[1]);
        return prefixAndHash[0] + "_" + hash.toString().replace("-", "");
    }

    private UUID hash(String kind, String key) {
        try (Sql sql = rig.sql()) {
            return UUID.fromString(
                    sql.run(ID_OF_KEY, kind, key, client.apiKey()).getFirst());
        }
    }

    private List<String> idsByKey(String key) {
        return ids("idempotency_key=" + URLEncoder.encode(key, UTF_8));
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
