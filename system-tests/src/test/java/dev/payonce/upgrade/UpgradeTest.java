package dev.payonce.upgrade;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.mapping;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Evidence;
import dev.payonce.audit.Rules;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** Today's {@code dev} on the data folder of the first release. It is one scenario, since a start takes many seconds. */
@Slow
class UpgradeTest {
    private static final String PAYMENTS = "/v1/payments";
    private static final String REFUNDS = "/v1/refunds";
    private static final String FEED = "/v1/events?limit=1000";
    private static final String GATEWAY = "/admin/v1/gateway";
    private static final String ATTENTION = "/admin/v1/attention";

    /** A cursor may change its form while old ones still work, advice is prose, and the rest follows the work. */
    private static final Set<String> MAY_DIFFER =
            Set.of("next_cursor", "advice", "backlog", "scheduled", "oldest_due_at", "last_error");

    private final Receiver receiver = new Receiver();
    private Recording release;
    private UpgradedDev dev;
    private Client client;

    @BeforeEach
    void upgrade(@TempDir Path folder) throws Exception {
        release = new Recording(receiver.url());
        release.rebuild(folder);
        dev = new UpgradedDev(folder);
        dev.start();
        client = dev.client();
    }

    @AfterEach
    void leaveNothingRunning() {
        receiver.close();
        if (dev != null) {
            dev.close();
        }
    }

    @Test
    void whatTheReleaseStoredReadsAsBeforeAndItsWaitingWorkFinishesOnce() throws IOException {
        everythingReadsAsBefore();
        cursorsGoOn();
        everyKeyReplays();
        apiKeysKeepEveryScope();

        dev.startRelayAndWorker();
        finishWaitingWork();

        eachPaymentHasItsOutcomeAndMovedMoneyOnce();
        noIntentOfAnUnpaidPaymentIsLeftOpen();
        theFeedSkipsNoNewEvent();
        assertThat(items(dev.get("/admin/v1/restores"))).isEmpty();
        assertThat(receiver.taken())
                .containsExactlyElementsOf(having(new Feed(client).catchUp(), "type", "payment.disputed"))
                .hasSize(1);
        assertThat(dev.get("/v1/batches/waiting").at("/counts/succeeded").asInt())
                .isEqualTo(2);
        assertThat(texts(items(dev.get(ATTENTION)), "id")).containsExactlyElementsOf(texts(findings(), "id"));
        theEndpointGetsOldEventsAgainAndOldPaymentsAreErased();
    }

    private void theEndpointGetsOldEventsAgainAndOldPaymentsAreErased() {
        String endpoint = "/v1/webhook-endpoints/"
                + text(release.items("/v1/webhook-endpoints").getFirst(), "id");
        client.send("POST", endpoint + "/rotate-secret", null).ok();
        client.send("POST", endpoint + "/replay", Map.of("from", "2000-01-01T00:00:00Z"))
                .ok();
        Await.until("the dispute has come again", () -> receiver.taken().size() == 2);

        release.items(PAYMENTS)
                .forEach(payment ->
                        client.ask("erase", text(payment, "id"), null).ok());

        assertThat(new Feed(client).catchUp())
                .allSatisfy(event -> assertThat(event.at("/data/metadata")).isEmpty());
    }

    private void everythingReadsAsBefore() {
        assertThat(texts(release.items(PAYMENTS), "status"))
                .contains("pending", "processing", "unknown", "authorized", "succeeded", "failed", "canceled");
        release.reads().forEachEntry((path, answer) -> {
            // Work that has been unknown for minutes joins this list as time passes.
            if (path.equals(ATTENTION)) {
                assertKeeps(path, findings(), having(items(dev.get(path)), "kind", "finding"));
            } else if (!path.equals(GATEWAY)) {
                assertKeeps(path, answer, dev.get(path));
            }
        });
        for (String list : List.of(PAYMENTS, REFUNDS)) {
            for (JsonNode item : release.items(list)) {
                String path = list + "/" + text(item, "id");
                assertKeeps(path, item, dev.get(path));
            }
        }
    }

    private void apiKeysKeepEveryScope() {
        String account = text(items(dev.get("/admin/v1/accounts")).getFirst(), "id");

        assertThat(items(dev.get("/admin/v1/accounts/" + account + "/keys")))
                .isNotEmpty()
                .allSatisfy(key -> assertThat(key.path("scopes"))
                        .extracting(JsonNode::asString)
                        .containsExactly("read", "charge", "refund", "webhooks", "erase"));
    }

    private void cursorsGoOn() {
        Map.of(PAYMENTS, release.items(PAYMENTS), "/v1/events", release.items(FEED))
                .forEach((list, all) -> {
                    String path = list + "?limit=1000&cursor=" + release.cursorAfterTen(list);
                    assertKeeps(path, all.subList(10, all.size()), items(dev.get(path)));
                });
    }

    private void everyKeyReplays() throws IOException {
        List<JsonNode> stored = Stream.concat(release.items(PAYMENTS).stream(), release.items(REFUNDS).stream())
                .toList();
        for (JsonNode request : release.replays()) {
            String key = request.path("key").stringValue(null);
            Reply answer =
                    dev.post(text(request, "path"), key, request.path("body").toString());
            JsonNode body = answer.json();

            assertThat(answer.body() + " Idempotent-Replayed: " + answer.header("Idempotent-Replayed"))
                    .as(request.toString())
                    .contains(key == null ? "\"replayed\":true" : "Idempotent-Replayed: true")
                    .doesNotContain("\"replayed\":false");
            assertKeeps(
                    request.toString(),
                    request.path("ids")
                            .valueStream()
                            .map(id -> having(stored, "id", id.asString()).getFirst())
                            .toList(),
                    key == null ? body.findValues("payment") : List.of(body));
        }
        assertThat(client.post(Order.good().with("unique_key", "invoice-1")).text("code"))
                .isEqualTo("unique_key_taken");
        assertThat(client.list(PAYMENTS)).hasSameSizeAs(release.items(PAYMENTS));
    }

    private void finishWaitingWork() {
        client.awaitStatus(idOf("pending"), "succeeded");
        client.awaitStatus(idOf("scheduled"), "succeeded");
        // Only now, because the gateway shows as paused until a worker has checked the database.
        assertKeeps(GATEWAY, release.reads().required(GATEWAY), dev.get(GATEWAY));
        JsonNode pause = dev.get(GATEWAY).path("pauses").required(0);
        assertThat(text(pause, "priority") + ": " + text(pause, "reason")).isEqualTo("bulk: Checking the run");
        assertThat(text(pause, "since"))
                .isEqualTo(text(
                        having(items(dev.get("/admin/v1/audit")), "action", "gateway.pause_bulk")
                                .getFirst(),
                        "acted_at"));
        assertThat(client.status(idOf("paused"))).isEqualTo("pending");
        dev.admin("POST", GATEWAY + "/resume", Map.of("priority", "bulk")).ok();
        client.ask("capture", idOf("authorized"), null).ok();
        client.cancel(idOf("scheduled-far")).ok();
        try (Sql sql = dev.sql()) {
            Await.until(
                    "the hourly reconciliation has finished and no work is left",
                    () -> sql.number("select count(*) from reconciliation where hourly and status = 'finished'") > 0
                            && sql.number("select count(*) from outbox") == 0);
        }
    }

    private void eachPaymentHasItsOutcomeAndMovedMoneyOnce() {
        List<JsonNode> payments = client.list(PAYMENTS);
        List<JsonNode> refunds = client.list(REFUNDS);
        List<JsonNode> ledger = dev.gateway().ledger();
        for (JsonNode payment : payments) {
            String id = text(payment, "id");
            Evidence evidence = new Evidence(
                    id,
                    List.of(),
                    payment,
                    client.timeline(id),
                    having(ledger, "payonce_id", id),
                    having(refunds, "payment_id", id));
            assertThat(Rules.check(evidence)).as(payment.toString()).isEmpty();
        }
        Map<String, Set<String>> keysByStatus = payments.stream()
                .collect(groupingBy(
                        payment -> text(payment, "status"),
                        mapping(payment -> text(payment, "idempotency_key"), toSet())));
        assertThat(keysByStatus)
                .containsOnlyKeys("succeeded", "failed", "canceled")
                .containsEntry("failed", Set.of("declined", "declined-in-batch", "expired"))
                .containsEntry("canceled", Set.of("canceled", "voided", "batch-canceled", "scheduled-far"));
        assertThat(texts(refunds, "status"))
                .hasSameSizeAs(release.items(REFUNDS))
                .containsOnly("succeeded");
    }

    private void noIntentOfAnUnpaidPaymentIsLeftOpen() {
        List<JsonNode> ledger = dev.gateway().ledger();
        for (String key : List.of("declined", "declined-in-batch", "voided")) {
            assertThat(texts(having(ledger, "payonce_id", idOf(key)), "status"))
                    .as(key)
                    .containsExactly("canceled");
        }
    }

    private void theFeedSkipsNoNewEvent() {
        String rest = FEED + "&cursor=" + text(release.reads().path(FEED), "next_cursor");
        try (Sql sql = dev.sql()) {
            long added = sql.number("select count(*) from event")
                    - release.items(FEED).size();
            // The feed stays behind any transaction that is open.
            Await.until(
                    "the feed has " + added + " new events",
                    () -> items(dev.get(rest)).size() == added);
        }
        assertThat(texts(items(dev.get(rest)), "id")).doesNotContainAnyElementsOf(texts(release.items(FEED), "id"));
    }

    private static void assertKeeps(String where, List<JsonNode> released, List<JsonNode> now) {
        assertThat(now).as(where).hasSameSizeAs(released);
        for (int i = 0; i < released.size(); i++) {
            assertKeeps(where + "/" + i, released.get(i), now.get(i));
        }
    }

    /** Every member that the release answered has the same value. New members may have joined them. */
    private static void assertKeeps(String where, JsonNode released, JsonNode now) {
        assertThat(now.getNodeType()).as(where).isEqualTo(released.getNodeType());
        if (released.isObject()) {
            released.forEachEntry((name, value) -> {
                if (MAY_DIFFER.contains(name)) {
                    assertThat(now.has(name)).as(where + " has " + name).isTrue();
                } else {
                    assertKeeps(where + "/" + name, value, now.path(name));
                }
            });
        } else if (released.isArray()) {
            assertKeeps(
                    where, released.valueStream().toList(), now.valueStream().toList());
        } else {
            assertThat(now.toString()).as(where).isEqualTo(released.toString());
        }
    }

    private List<JsonNode> findings() {
        return having(release.items(ATTENTION), "kind", "finding");
    }

    private String idOf(String key) {
        return text(having(release.items(PAYMENTS), "idempotency_key", key).getFirst(), "id");
    }

    private static List<JsonNode> having(List<JsonNode> objects, String member, String value) {
        return objects.stream().filter(each -> text(each, member).equals(value)).toList();
    }

    private static List<JsonNode> items(JsonNode page) {
        return page.required("data").valueStream().toList();
    }

    private static List<String> texts(List<JsonNode> objects, String member) {
        return objects.stream().map(each -> text(each, member)).toList();
    }

    private static String text(JsonNode object, String member) {
        return object.path(member).asString("");
    }
}
