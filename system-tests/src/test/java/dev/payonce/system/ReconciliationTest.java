package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Trap;
import dev.payonce.rig.Trap.Moment;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReconciliationTest extends SystemTest {
    private static final String FREE_THE_LOCK =
            "update shedlock set lock_until = '2000-01-01' where name = 'reconciliation'";

    private final Instant start = Instant.now();
    private final String stranger = "pay_" + UUID.randomUUID().toString().replace("-", "");

    @Test
    void recordsThatAgreeGiveNoFindingsOverSeveralPagesEvenUnderLoadAndInOverlappingRuns() {
        gateway.fault("create", "answer", "stored_500", "times", 3);
        List<String> ids = client.payMany(250);
        client.payUntil(Order.of(Order.DECLINED_CARD), "failed");
        rig.awaitNoWork();
        Parallel.run(120, 16, i -> client.refund(ids.get(i), 100));
        CompletableFuture<List<String>> load = inBackground(() -> client.payMany(250));

        List<JsonNode> runs = Parallel.run(3, 3, i -> rig.reconcile(start, i == 0));

        load.join();
        assertThat(runs).allSatisfy(run -> {
            assertThat(findings(run)).isEmpty();
            assertThat(run.path("compared").asInt()).isGreaterThan(250);
        });
        assertThat(rig.count("select count(*) from awaited")).isZero();
    }

    @Test
    void eachKindOfDifferenceIsFoundInBothDirections() {
        List<String> ids = client.payMany(5);
        rig.awaitNoWork();
        List<String> intents = ids.stream()
                .map(id -> text(client.read(id), "gateway_reference"))
                .toList();
        String authorize =
                "amount=1999&currency=usd&payment_method=pm_card_visa&capture_method=manual&confirm=true&metadata[payonce_id]=";
        List<String> strays = Stream.of(ids.get(0), stranger)
                .map(id ->
                        gateway.outsider("/v1/payment_intents", authorize + id).text("id"))
                .toList();
        gateway.outsider(
                "/v1/payment_intents",
                "amount=500&currency=usd&payment_method=pm_card_visa_chargeDeclined&confirm=true");
        gateway.outsider("/v1/refunds", "payment_intent=" + intents.get(1)).ok();
        String change = "update payment set %s where gateway_reference like ?";
        rig.execute(change.formatted("amount = 2000"), intents.get(2));
        rig.execute(change.formatted("status = 'canceled', succeeded_at = null"), intents.get(3));
        rig.execute(change.formatted("gateway_reference = gateway_reference || '_x'"), intents.get(4));

        try {
            assertThat(findings(rig.reconcile(start, false)))
                    .containsExactlyInAnyOrder(
                            "duplicate " + ids.get(0),
                            "missing_here " + stranger,
                            "outside_refund " + ids.get(1),
                            "amount_differs " + ids.get(2),
                            "status_differs " + ids.get(3),
                            "missing_at_gateway " + ids.get(4),
                            "duplicate " + ids.get(4));
        } finally {
            strays.forEach(intent -> gateway.outsider("/v1/payment_intents/" + intent + "/cancel", ""));
            rig.execute(change.formatted("amount = 1999"), intents.get(2));
            rig.execute(change.formatted("status = 'succeeded', succeeded_at = updated_at"), intents.get(3));
            rig.execute(
                    change.formatted("gateway_reference = replace(gateway_reference, '_x', '')"), intents.get(4) + "%");
        }
    }

    @Test
    void theHourlyRunFindsLateChangesToOlderPayments() {
        List<String> ids = client.payMany(2);
        rig.awaitNoWork();
        JsonNode refund = client.awaitRefund(client.refund(ids.getFirst(), 500), "succeeded");
        Instant from = Instant.ofEpochSecond(Instant.now().getEpochSecond() + 1);
        Await.until("they are older than the range", () -> Instant.now().isAfter(from));
        gateway.call("POST", "refunds/" + text(refund, "gateway_reference") + "/fail", null);
        gateway.call("POST", "intents/" + text(client.read(ids.getLast()), "gateway_reference") + "/dispute", null);

        rig.execute("""
                with run as (insert into reconciliation (range_from, range_to, repair, hourly, created_at)
                             values (?::timestamptz, now() + '1 minute', false, true, now() - interval '1 day') returning seq)
                insert into outbox (id, kind, flow, priority) select seq, 'reconciliation', 0, 0 from run""", from.toString());

        client.awaitRefund(text(refund, "id"), "failed");
        Await.until(
                "the dispute is known",
                () -> client.read(ids.getLast()).path("disputed").asBoolean());
        rig.awaitNoWork();
        rig.execute("update reconciliation set hourly = false");
    }

    @Test
    @Slow
    void singletonsLockOutlastsItsCommitAndTheNextHolderSeesTheWrite() {
        String runs = "select count(*) from reconciliation where hourly";
        String held =
                "select count(*) from shedlock where name = 'reconciliation' and lock_until > locked_at + '5 minutes'";
        String holder = "select hashtext(locked_by) from shedlock where name = 'reconciliation'";
        Trap committed = worker.database().trap(Moment.AFTER, "insert into reconciliation");
        rig.execute("update account set created_at = now() - interval '2 hours' where seq = 1");
        try {
            rig.execute(FREE_THE_LOCK);
            committed.awaitCaught();
            assertThat(List.of(rig.count(runs), rig.count(held))).containsExactly(1L, 1L);
            long first = rig.count(holder);
            committed.release();
            Await.until("the lock is given back", () -> rig.count(held) == 0);
            rig.awaitNoWork();

            worker.stop();
            rig.execute(FREE_THE_LOCK);
            rig.add(Role.WORKER);
            Await.until("another worker has run the job", () -> rig.count(holder) != first && rig.count(held) == 0);

            assertThat(rig.count(runs)).isOne();
        } finally {
            rig.execute("update account set created_at = now() where seq = 1");
            rig.execute("update reconciliation set hourly = false");
        }
    }

    @Test
    void aRunThatCannotReadTheGatewayFailsAndSaysWhy() {
        gateway.fault("list", "answer", "lock_timeout_429");
        Map<String, String> range =
                Map.of("from", start.toString(), "to", start.plusSeconds(60).toString());
        String path = rig.admin("POST", "/admin/v1/reconciliations", range).header("Location");

        Await.until("it has failed", () -> {
            rig.endWaits();
            return rig.admin("GET", path, null).text("status").equals("failed");
        });

        assertThat(rig.admin("GET", path, null).text("error")).contains("HTTP 429");
        assertThat(rig.admin(
                                "POST",
                                "/admin/v1/reconciliations",
                                Map.of("from", range.get("to"), "to", range.get("from")))
                        .status())
                .isEqualTo(422);
    }

    /** The gateway's lists go by whole seconds, so a run may also see the end of the test before. */
    private List<String> findings(JsonNode run) {
        List<String> ours = texts(client.list("/v1/payments"), "id");
        return run.path("findings")
                .valueStream()
                .filter(each -> ours.contains(text(each, "payment_id"))
                        || text(each, "payment_id").equals(stranger))
                .map(each -> text(each, "kind") + " " + text(each, "payment_id"))
                .toList();
    }
}
