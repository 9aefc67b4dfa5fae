package dev.payonce.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.openapi.RawHttp;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import java.io.IOException;
import java.net.Socket;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What a client can do with a payment when nothing goes wrong. */
class LifecycleTest extends SystemTest {
    @Test
    void partOfAnAuthorizationIsCapturedOnceAndOnlyThatCanBeRefunded() {
        String id = client.payUntil(Order.manual().costing(100_000, "MGA"), "authorized");

        assertThat(client.ask("capture", id, Map.of("amount", 100_100)).status())
                .isEqualTo(422);
        assertThat(client.ask("capture", id, Map.of("amount", 50)).text("detail"))
                .contains("multiple of 100");
        assertThat(client.refund(id, "early", null).status()).isEqualTo(409);
        Reply captured =
                client.send("POST", "/v1/payments/" + id + "/capture", Map.of("amount", 60_000), "Prefer", "wait=30");

        assertThat(List.of(captured.status(), captured.text("status"), captured.text("amount_captured")))
                .containsExactly(200, "succeeded", "60000");
        assertThat(client.ask("capture", id, Map.of("amount", 60_000)).status()).isEqualTo(200);
        assertThat(List.of(
                        client.ask("capture", id, null).status(),
                        client.cancel(id).status()))
                .containsOnly(409);
        assertThat(client.refund(id, "too-much", Map.of("amount", 60_100)).text("detail"))
                .contains("at most 600.00 MGA (60000 minor units)");
        assertThat(client.refund(id, "early", null, "Prefer", "wait=30").text("amount"))
                .isEqualTo("60000");
        assertThat(client.refund(id, "nothing-left", null).status()).isEqualTo(422);
        assertThat(client.timeline(id))
                .extracting(event -> String.join(
                        " ",
                        text(event, "type"),
                        text(event, "data/requested_action"),
                        text(event, "data/amount_captured"),
                        text(event, "data/amount_refunded")))
                .containsExactly(
                        "payment.created  0 0",
                        "payment.authorized  0 0",
                        "payment.updated capture 0 0",
                        "payment.succeeded capture 60000 0",
                        "payment.updated capture 60000 60000");
    }

    @Test
    void aVoidReleasesTheAuthorizationAndRepeatingItIsHarmless() {
        String id = client.payUntil(Order.manual(), "authorized");

        Reply voided = client.send("POST", "/v1/payments/" + id + "/cancel", null, "Prefer", "wait=30");

        assertThat(voided.text("status")).isEqualTo("canceled");
        assertThat(text(gateway.ledger().getLast(), "status")).isEqualTo("canceled");
        assertThat(List.of(
                        client.cancel(id).status(),
                        client.ask("capture", id, null).status()))
                .containsExactly(200, 409);
        assertThat(newClient().cancel(id).status()).isEqualTo(404);
    }

    @Test
    void aScheduledPaymentStartsNoEarlierEvenIfItsRowComesDue() {
        Instant at = Instant.now().plusSeconds(2);
        String id = client.pay(Order.good()
                .with(
                        "scheduled_at",
                        at.atOffset(ZoneOffset.ofHours(5)).toString().replace('T', ' ')));
        rig.endWaits();

        client.awaitStatus(id, "succeeded");
        assertThat(Instant.parse(text(gateway.requests(id).getFirst(), "at"))).isAfterOrEqualTo(at.minusMillis(1));
    }

    @Test
    void anExpiredPaymentFailsWithNoCallAlsoWhileItWaitsOrIsPaused() {
        rig.admin("POST", "/admin/v1/gateway/pause", null).ok();
        List<String> ids = Stream.of(
                        Order.good().with("expires_at", "2020-01-01T00:00:00Z"),
                        Order.nextWeek().with("expires_in", 1))
                .map(client::pay)
                .toList();

        for (String id : ids) {
            client.awaitStatus(id, "failed");
            assertThat(text(client.read(id), "failure/code")).isEqualTo("expired");
            assertThat(gateway.operations(id)).isEmpty();
        }
    }

    @Test
    void aSavedCardFailsWithoutItsCustomerAndAfterARefundAsFraudulent() {
        String customer = Order.good().customer();
        String card = gateway.attach(Order.GOOD_CARD, customer);
        String alone = client.payUntil(Order.of(card).with("customer", null), "failed");
        String charged = client.payUntil(Order.of(card).with("customer", customer), "succeeded");
        client.awaitRefund(
                client.refund(charged, "r", Map.of("reason", "Fraudulent")).ok().text("id"), "succeeded");

        String blocked = client.payUntil(Order.of(card).with("customer", customer), "failed");

        assertThat(text(client.read(alone), "failure/code")).isEqualTo("parameter_missing");
        assertThat(text(client.read(blocked), "failure/decline_code")).isEqualTo("merchant_blacklist");
    }

    @Test
    void gatewayOptionsReachTheGatewayAndMetadataDoesNot() {
        Map<String, Object> options = Map.of(
                "metadata",
                Map.of("order", "a&b=ü"),
                "statement_descriptor_suffix",
                "JAN",
                "receipt_email",
                "a@example.com");
        String id = client.payUntil(
                Order.good().with("gateway_options", options).with("metadata", Map.of("private", "x")), "succeeded");
        JsonNode payment = client.read(id);

        JsonNode intent = gateway.outsider("/v1/payment_intents/" + text(payment, "gateway_reference"), null)
                .json();

        assertThat(payment.path("gateway_options"))
                .isEqualTo(JsonMapper.shared().valueToTree(options));
        String deployment = text(intent, "metadata/payonce_deployment");
        assertThat(deployment).matches("[0-9a-f]{16}");
        assertThat(intent.path("metadata"))
                .isEqualTo(JsonMapper.shared()
                        .valueToTree(Map.of("order", "a&b=ü", "payonce_id", id, "payonce_deployment", deployment)));
        assertThat(List.of(text(intent, "statement_descriptor_suffix"), text(intent, "receipt_email")))
                .containsExactly("JAN", "a@example.com");
    }

    @Test
    void ofAHundredPatchesWithOneIfMatchOneWins() {
        Order order = Order.good().with("metadata", Map.of("n", "first"));
        String id = client.payUntil(order, "succeeded");
        String path = "/v1/payments/" + id;
        String tag = client.send("GET", path, null).header("ETag");

        List<Reply> replies = Parallel.run(
                100, 100, i -> client.insist("PATCH", path, Map.of("metadata", Map.of("n", "" + i)), "If-Match", tag));

        assertThat(replies).filteredOn(reply -> reply.status() == 412).hasSize(99);
        String winner = text(
                replies.stream()
                        .filter(Reply::isSuccess)
                        .findFirst()
                        .orElseThrow()
                        .json(),
                "metadata/n");
        client.send("PATCH", path, Map.of("metadata", Map.of())).ok();
        assertThat(texts(client.timeline(id), "data/metadata/n")).containsExactly("first", "first", winner, "");
        assertThat(client.post(order).header("Idempotent-Replayed")).isEqualTo("true");
    }

    @Test
    void aRefundsKeyIsReplayedBeforeAnyCheckAndBelongsToOneRequest() {
        String id = client.payUntil(Order.good(), "succeeded");
        String other = client.payUntil(Order.good(), "succeeded");

        List<Reply> twins = Parallel.run(
                20,
                20,
                _ -> client.refund(id, "key", Map.of("reason", "Duplicate"), "Prefer", "wait=30")
                        .ok());

        assertThat(twins)
                .extracting(reply -> reply.status() + reply.text("status") + reply.text("amount"))
                .containsOnly("200succeeded1999");
        assertThat(twins)
                .filteredOn(reply -> reply.header("Idempotent-Replayed") == null)
                .hasSize(1);
        assertThat(List.of(
                        client.refund(id, "key", Map.of("amount", 5)),
                        client.refund(other, "key", Map.of("reason", "Duplicate"))))
                .extracting(reply -> reply.text("code"))
                .containsOnly("idempotency_key_reused");
        assertThat(text(
                        gateway.outsider("/v1/refunds/" + twins.getFirst().text("gateway_reference"), null)
                                .json(),
                        "reason"))
                .isEqualTo("duplicate");
        assertThat(newClient()
                        .send("GET", twins.getFirst().header("Location"), null)
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aRefundThatIsPendingIsFollowedAndOneThatIsRefusedReleasesItsAmount() {
        String id = client.payUntil(Order.of("pm_card_pendingRefund"), "succeeded");
        gateway.fault("refund", "answer", "400", "times", 1);

        String refused = text(client.awaitRefund(client.refund(id, 1999), "failed"), "id");
        String pending = text(client.awaitRefund(client.refund(id, 1999), "succeeded"), "id");

        JsonNode page = client.get("/v1/payments/" + id + "/refunds?limit=1");
        assertThat(text(page, "data/0/id")).isEqualTo(pending);
        assertThat(texts(client.list("/v1/refunds"), "id")).containsExactly(pending, refused);
        assertThat(text(client.get("/v1/refunds?cursor=" + text(page, "next_cursor")), "data/0/id"))
                .isEqualTo(refused);
    }

    @Test
    void hundredsOfChunkedRequestsAtOnceAreWeighedByWhatTheyHold() throws IOException {
        List<Socket> sockets = new ArrayList<>();
        List<Http.Request> requests = new ArrayList<>();
        try {
            for (int i = 0; i < 200; i++) {
                sockets.add(new Socket(api.url().getHost(), api.url().getPort()));
                String body =
                        JsonMapper.shared().writeValueAsString(Order.good().body());
                requests.add(new Http.Request(
                        "POST",
                        api.url().resolve("/v1/payments"),
                        Map.of(
                                "Host",
                                "localhost",
                                "Connection",
                                "close",
                                "Authorization",
                                "Bearer " + client.apiKey(),
                                "Idempotency-Key",
                                Integer.toString(i),
                                "Content-Type",
                                "application/json",
                                "Transfer-Encoding",
                                "chunked"),
                        body));
                String chunk = Integer.toHexString(body.length()) + "\r\n" + body + "\r\n";
                sockets.getLast()
                        .getOutputStream()
                        .write((RawHttp.head(requests.getLast(), "HTTP/1.1") + chunk).getBytes(UTF_8));
            }
            for (Socket socket : sockets) {
                socket.getOutputStream().write("0\r\n\r\n".getBytes(UTF_8));
            }
            for (int i = 0; i < sockets.size(); i++) {
                assertThat(RawHttp.readReply(sockets.get(i), requests.get(i)).status())
                        .isEqualTo(202);
            }
        } finally {
            for (Socket socket : sockets) {
                socket.close();
            }
        }
    }

    @Test
    void anAmountOrANameThatIsMisplacedIsRefusedRatherThanTakenForTheWhole() {
        String id = client.payUntil(Order.good().with("batch", "a"), "succeeded");

        List<Reply> replies = List.of(
                client.send("POST", "/v1/payments/" + id + "/refunds?amount=5", null, "Idempotency-Key", "key"),
                client.refund(id, "key", "{\"amount\": null}"),
                client.send("POST", "/v1/batches/a;b/cancel", null),
                rig.admin("POST", "/admin/v1/gateway/resume?priority=bulk", null),
                rig.admin("POST", "/admin/v1/gateway/resume", Map.of("priority", "interactive")));

        assertThat(replies).extracting(Reply::status).containsExactly(400, 422, 404, 400, 422);
        assertThat(client.list("/v1/refunds")).isEmpty();
    }
}
