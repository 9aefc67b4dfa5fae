package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.system.SystemTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class RestoreFaultsTest extends SystemTest {
    private static final Map<String, String> PAUSED = Map.of("PAYONCE_GATEWAY_PAUSED", "true");

    @Test
    void replaysAfterAnUnnoticedRestoreGetTheSameIdsAndMoveNoMoneyAgain() {
        Client before = rig.client(client.apiKey());
        Order order = Order.good();
        rig.backUp();
        String id = before.payUntil(order, "succeeded");
        String refund =
                before.refund(id, "refund-1", Map.of("amount", 500)).ok().text("id");
        before.awaitRefund(refund, "succeeded");

        rig.restore();

        assertThat(client.insist("GET", "/v1/payments/" + id, null).status()).isEqualTo(404);
        assertThat(client.payUntil(order, "succeeded")).isEqualTo(id);
        assertThat(client.refund(id, "refund-1", Map.of("amount", 500)).ok().text("id"))
                .isEqualTo(refund);
        client.awaitRefund(refund, "succeeded");
        assertThat(gateway.operations(id)).containsOnlyOnce("refund");
    }

    @Test
    void repairAdoptsLostChargesAlsoAfterTheGatewayForgotItsKeysAndTheyExpired() {
        Instant start = Instant.now();
        Client before = rig.client(client.apiKey());
        Feed feed = new Feed(before);
        rig.admin("POST", "/admin/v1/gateway/pause", null).ok();
        String inBackup = before.pay(Order.good().with("expires_in", 3600));
        rig.backUp();
        rig.execute("update lane set paused = false");
        before.awaitStatus(inBackup, "succeeded");
        Instant expiry = Instant.now().plusSeconds(12);
        Order lost = Order.good().with("expires_at", expiry.toString());
        String lostId = before.payUntil(lost, "succeeded");
        String refund = before.refund(lostId, "refund-1", null).ok().text("id");
        before.awaitRefund(refund, "succeeded");
        int read = feed.catchUp().size();

        List.of(api, worker).forEach(node -> node.runWith(PAUSED));
        List.of(api, worker).forEach(Node::start);
        gateway.forgetKeys();
        rig.restore();
        rig.execute("update lane set paused = false");
        rig.execute("update payment set expires_at = now() where seq in (select id from outbox)");
        Await.until("both have expired", () -> Instant.now().isAfter(expiry));
        Client ofPausedApi = new Client(List.of(api.url()), client.apiKey());
        String untouched = client.pay(Order.good());
        assertThat(ofPausedApi.status(inBackup)).isEqualTo("pending");
        assertThat(ofPausedApi
                        .send("POST", "/v1/payments/" + inBackup + "/cancel", null)
                        .text("code"))
                .isEqualTo("gateway_paused");

        List<JsonNode> findings =
                rig.reconcile(start, true).path("findings").valueStream().toList();

        assertThat(findings)
                .extracting(each -> text(each, "kind") + " " + text(each, "payment_id"))
                .contains("missing_here " + lostId, "status_differs " + inBackup);
        assertThat(client.post(lost.costing(5, "USD")).text("code")).isEqualTo("idempotency_key_reused");
        assertThat(client.pay(lost)).isEqualTo(lostId);
        Await.until("only the new payment is left", () -> rig.outboxSize() == 1);
        assertThat(Stream.of(inBackup, lostId).map(client::status)).containsOnly("succeeded");
        assertThat(gateway.operations(untouched)).isEmpty();
        Reply replay = client.refund(lostId, "refund-1", null).ok();
        assertThat(List.of(replay.text("id"), replay.text("status"))).containsExactly(refund, "succeeded");
        assertThat(List.of(inBackup, lostId))
                .allSatisfy(id -> assertThat(gateway.operations(id)).containsOnlyOnce("create", "confirm"));
        // The reader's cursor is from a future that the database has lost.
        assertThat(texts(feed.catchUp().stream().skip(read).toList(), "type"))
                .contains("payment.created", "payment.succeeded");
        List.of(api, worker).forEach(node -> node.runWith(Map.of()));
        awaitAllSucceeded(3);
    }
}
