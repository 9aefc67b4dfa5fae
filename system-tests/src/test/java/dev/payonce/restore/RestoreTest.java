package dev.payonce.restore;

import static dev.payonce.restore.Backup.COPY_OF_THE_FILES;
import static dev.payonce.restore.Backup.SYNCHRONOUS_REPLICA;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Auditor;
import dev.payonce.restore.Backup.Restore;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.InJvmHost;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parts;
import dev.payonce.rig.Rig;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/**
 * The database loses commits, and nobody tells the services. The rig is this class's own, because the tests replace its
 * server, and because a worker would take what other tests plant at the gateway for lost charges.
 */
@Slow
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class RestoreTest {
    private static final Map<String, Integer> PART = Map.of("amount", 500);

    enum Services {
        KEPT_RUNNING,
        NEW
    }

    private final Rig rig = start("RestoreTest", null);
    private final Gateway gateway = rig.gateway();
    private final Operator operator = new Operator(rig);
    private Client client;

    /** The same account in the period that is lost. The audit does not hold the database to what it was told. */
    private Client forgotten;

    private Auditor auditor;

    @BeforeEach
    void open(TestInfo test) {
        rig.log("TEST").accept(test.getTestMethod().orElseThrow().getName() + " " + test.getDisplayName());
        client = rig.newClient();
        forgotten = rig.client(client.apiKey());
        auditor = new Auditor(gateway, rig::outboxSize);
    }

    @AfterEach
    void healAndAudit() {
        try {
            rig.heal();
            operator.resume();
            operator.unreleasedRestores().forEach(operator::release);
            audit(client);
        } finally {
            // So that one failure does not fail every later test.
            rig.execute("delete from outbox");
        }
    }

    @AfterAll
    void close() throws IOException {
        rig.close();
    }

    @ParameterizedTest
    @CsvSource({
        "COPY_OF_THE_FILES, NEW",
        "DUMP_INTO_A_NEW_SERVER, KEPT_RUNNING",
        "DUMP_INTO_THE_SAME_SERVER, KEPT_RUNNING",
        "POINT_IN_TIME, NEW",
        "REPLICA_THAT_LAGS, KEPT_RUNNING"
    })
    void lostCommitsMoveNoMoneyTwiceAndWhatMayHaveBeenCanceledIsHeld(Backup backup, Services services) {
        String refunded = client.payUntil(Order.good(), "succeeded");
        String captured = client.payUntil(Order.manual(), "authorized");
        // The second pause outlasts the first, so that bulk payments are still unsent when the commits are lost.
        rig.execute("update lane set paused = true, bulk_paused = true where name = 'payments'");
        String waitingRefund = client.refund(refunded, "waiting", PART).ok().text("id");
        String charged = client.pay(Order.good());
        String chargedThenExpired = client.pay(Order.good().with("expires_in", 3600));
        String canceled = client.pay(Order.good());
        List<String> canceledBatch = payBatch("canceled");
        List<String> unsent = payBatch("unsent");
        useUpTransactionIds();
        Restore restore = backup.take(rig);

        useUpTransactionIds();
        forgotten.cancel(canceled).ok();
        forgotten.insist("POST", "/v1/batches/canceled/cancel", null).ok();
        rig.execute("update lane set paused = false");
        for (String note : List.of("one", "two", "three")) {
            forgotten
                    .insist("PATCH", "/v1/payments/" + charged, Map.of("metadata", Map.of("note", note)))
                    .ok();
        }
        forgotten.ask("capture", captured, null).ok();
        Order replayedEarly = Order.good();
        String lost = forgotten.payUntil(replayedEarly, "succeeded");
        String refundOfLost = forgotten.refund(lost, "of-lost", PART).ok().text("id");
        String lostRefund = forgotten.refund(refunded, "lost", PART).ok().text("id");
        List<String> refunds = List.of(waitingRefund, refundOfLost, lostRefund);
        refunds.forEach(id -> forgotten.awaitRefund(id, "succeeded"));
        Stream.of(charged, chargedThenExpired, captured).forEach(id -> forgotten.awaitStatus(id, "succeeded"));
        Instant expiry = Instant.now().plusSeconds(5);
        Order replayedLate = Order.good().with("expires_at", expiry.toString());
        String lostThenExpired = forgotten.payUntil(replayedLate, "succeeded");
        Feed reader = new Feed(forgotten);
        reader.catchUp();
        gateway.forgetKeys();

        // The check cannot end before the payments have had their chance to go wrong.
        Fault slowCheck = gateway.fault("list", "hold", "before");
        if (services == Services.NEW) {
            rig.nodes().forEach(Node::stop);
        }
        restore.run();
        rig.execute("update lane set paused = false, bulk_paused = false");
        expire(chargedThenExpired);
        rig.nodes().forEach(node -> node.service().launch());
        assertThat(client.insist("GET", "/v1/payments/" + lost, null).status()).isEqualTo(404);
        assertThat(client.pay(replayedEarly)).isEqualTo(lost);
        reader.catchUp();
        slowCheck.awaitFired(1).remove();

        JsonNode held = operator.awaitHeldRestore();
        assertThat(List.of(held.path("adopted").asInt(), held.path("held").asInt()))
                .as("adopted and held of %s", held)
                .containsExactly(4, 5);
        assertThat(texts(operator.list("attention"), "kind")).containsOnlyOnce("restore");
        client.payUntil(Order.good(), "succeeded");
        assertThat(client.post(replayedLate.costing(5, "USD")).text("code")).isEqualTo("idempotency_key_reused");
        Await.until("the lost payment has expired", () -> Instant.now().isAfter(expiry));
        assertThat(client.pay(replayedLate)).isEqualTo(lostThenExpired);
        for (String id : List.of(charged, chargedThenExpired, captured, lost, lostThenExpired)) {
            client.awaitStatus(id, "succeeded");
            assertThat(gateway.operations(id)).containsOnlyOnce("create", "confirm");
        }
        assertThat(forgotten.told())
                .filteredOn(told -> List.of(charged, lost, lostThenExpired).contains(told.id()))
                .allSatisfy(told -> assertThat(
                                client.read(told.id()).path("version").asInt())
                        .isGreaterThan(told.version()));
        assertThat(client.refund(lost, "of-lost", PART).ok().text("id")).isEqualTo(refundOfLost);
        assertThat(client.refund(refunded, "lost", PART).ok().text("id")).isEqualTo(lostRefund);
        for (String id : refunds) {
            client.awaitRefund(id, "succeeded");
            assertThat(gateway.operations(id)).containsOnlyOnce("refund");
        }

        assertThat(client.cancel(canceled).ok().text("status")).isEqualTo("canceled");
        client.insist("POST", "/v1/batches/canceled/cancel", null).ok();
        assertThat(canceledBatch).extracting(client::status).containsOnly("canceled");
        assertThat(unsent).allSatisfy(id -> assertThat(gateway.operations(id)).doesNotContain("confirm"));
        operator.release(held);
        unsent.forEach(id -> client.awaitStatus(id, "succeeded"));
        assertThat(operator.unreleasedRestores()).isEmpty();
        assertThat(texts(operator.list("attention"), "kind")).doesNotContain("restore");
        assertThat(texts(operator.list("audit?subject=" + held.path("id").asString()), "action"))
                .containsExactly("restore.release");
        assertSkipsNoEvent(reader);
    }

    /** A copy of the files under running services is in {@link #listsAloneFindTheLossIfTheKeyMayNotReadEvents}. */
    @ParameterizedTest
    @CsvSource({
        "DUMP_INTO_A_NEW_SERVER, NEW",
        "DUMP_INTO_THE_SAME_SERVER, NEW",
        "POINT_IN_TIME, KEPT_RUNNING",
        "REPLICA_THAT_LAGS, NEW"
    })
    @EnabledIfSystemProperty(
            named = "restores",
            matches = "true",
            disabledReason = "They take another minute: ask for them with -Drestores.")
    void otherPairsOfBackupAndServicesKeepTheSamePromises(Backup backup, Services services) {
        lostCommitsMoveNoMoneyTwiceAndWhatMayHaveBeenCanceledIsHeld(backup, services);
    }

    @Test
    void listsAloneFindTheLossIfTheKeyMayNotReadEvents() {
        Fault forbidden = gateway.fault("events", "answer", "403");

        lostCommitsMoveNoMoneyTwiceAndWhatMayHaveBeenCanceledIsHeld(COPY_OF_THE_FILES, Services.KEPT_RUNNING);

        assertThat(forbidden.fired()).isPositive();
    }

    @Test
    void lossOfNothingButACancelIsNoticed() {
        operator.pause();
        String id = client.pay(Order.good());
        Restore restore = COPY_OF_THE_FILES.take(rig);
        forgotten.cancel(id).ok();
        awaitCopiedHeartbeat();

        restore.run();
        operator.resume();

        JsonNode held = operator.awaitHeldRestore();
        assertThat(List.of(held.path("adopted").asInt(), held.path("held").asInt()))
                .containsExactly(0, 1);
        client.payUntil(Order.good(), "succeeded");
        assertThat(client.cancel(id).ok().text("status")).isEqualTo("canceled");
        assertThat(gateway.operations(id)).doesNotContain("confirm");
    }

    @Test
    void chargeOfAnIntentFromLongBeforeTheBackupIsFoundThoughNoEventShowsIt() {
        client.payUntil(Order.good(), "succeeded");
        operator.pause();
        String id = client.pay(Order.good());
        Restore restore = COPY_OF_THE_FILES.take(rig);
        operator.resume();
        forgotten.awaitStatus(id, "succeeded");
        gateway.forgetKeys();
        Fault keyCheck = gateway.fault("retrieve", "hold", "before");

        restore.run();
        keyCheck.awaitFired(1);
        // Stands for a backup that was taken minutes after the intent was created, and for a loss that the tag shows.
        rig.execute("update heartbeat set checked_through = now() + interval '3 minutes'");
        String deployment = queueTags().at("/Tags/payonce:heartbeat").asString().split(" ", 2)[0];
        Map<String, String> tags =
                Map.of("payonce:heartbeat", deployment + " " + Instant.now().plusSeconds(300));
        rig.sqs()
                .queues()
                .call("TagQueue", Map.of("QueueUrl", rig.sqs().queues().payments(), "Tags", tags));
        keyCheck.remove();

        assertThat(operator.awaitHeldRestore().path("adopted").asInt()).isOne();
        client.awaitStatus(id, "succeeded");
    }

    @Test
    void confirmThatIsOnItsWayDuringARestoreChargesOnceOrNeverLands() {
        Order landsEarly = Order.good();
        Order hasTwoIntents = Order.good();
        Order expires = Order.good().with("expires_in", 3600);
        Order isCanceled = Order.good();
        Order isLost = Order.good();
        operator.pause();
        String landed = client.pay(landsEarly);
        String withTwoIntents = client.pay(hasTwoIntents);
        String expired = client.pay(expires);
        String canceled = client.pay(isCanceled);
        Restore restore = COPY_OF_THE_FILES.take(rig);
        gateway.fault("create", "customer", hasTwoIntents.customer(), "times", 1, "answer", "stored_500");
        List<Fault> confirms = Stream.of(landsEarly, hasTwoIntents, expires, isCanceled, isLost)
                .map(order -> gateway.fault("confirm", "customer", order.customer(), "times", 1, "hold", "before"))
                .toList();
        operator.resume();
        String lost = forgotten.pay(isLost);
        confirms.forEach(confirm -> confirm.awaitFired(1));
        gateway.forgetKeys();

        restore.run();
        expire(expired);

        JsonNode held = operator.awaitHeldRestore();
        confirms.getFirst().remove();
        Await.until("the first confirm has landed", () -> intentStatuses(landed).contains("succeeded"));
        client.cancel(landed);
        client.cancel(canceled).ok();
        assertThat(client.pay(isLost)).isEqualTo(lost);
        operator.release(held);
        operator.resume();
        Stream.of(landed, withTwoIntents, lost).forEach(id -> client.awaitStatus(id, "succeeded"));
        client.awaitStatus(expired, "failed");
        client.awaitStatus(canceled, "canceled");
        assertThat(intentStatuses(withTwoIntents)).containsExactlyInAnyOrder("succeeded", "canceled");
        assertThat(List.of(expired, canceled)).extracting(this::intentStatuses).containsOnly(List.of("canceled"));
        // The other confirms land as the rig is healed, before the audit.
    }

    @Test
    void checkOutlastsAGatewayThatIsDownAndASecondRestore() {
        operator.pause();
        String charged = client.pay(Order.good().with("expires_in", 3600));
        Restore first = COPY_OF_THE_FILES.take(rig);
        operator.resume();
        forgotten.awaitStatus(charged, "succeeded");
        awaitCopiedHeartbeat();
        gateway.forgetKeys();
        Fault outage = gateway.fault("any", "answer", "reset", "effect", "skip");
        Instant lostBy = Instant.now();

        first.run();
        expire(charged);
        operator.resume();
        String accepted = client.pay(Order.good());
        outage.awaitFired(outage.fired() + 3);

        assertThat(Stream.of(charged, accepted).map(client::status)).containsOnly("pending");
        Reply cancel = client.send("POST", "/v1/payments/" + charged + "/cancel", null);
        assertThat(cancel.status() + " " + cancel.text("code")).isEqualTo("503 checking_for_restore");

        Fault listsFail = gateway.fault("list", "answer", "reset");
        outage.remove();
        Await.until(
                "the loss is being repaired",
                () -> texts(operator.unreleasedRestores(), "status").contains("repairing"));
        Restore second = COPY_OF_THE_FILES.take(rig);
        second.run();
        // Another worker joins in, as after a slow call. This one must not give way and start again.
        Await.until(
                "the check has begun anew",
                () -> rig.count("select count(*) from heartbeat where starts_with(checker, incarnation())") == 1);
        listsFail.awaitFired(listsFail.fired() + 1);
        rig.execute(
                "update heartbeat set checker = incarnation() || ' other', checker_seen_at = now() + interval '1 hour'");
        listsFail.remove();

        JsonNode held = operator.awaitHeldRestore();
        assertThat(operator.unreleasedRestores()).hasSize(1);
        assertThat(Instant.parse(held.path("lost_from").asString())).isBefore(lostBy);
        client.awaitStatus(charged, "succeeded");
        operator.release(held);
        client.awaitStatus(accepted, "succeeded");
    }

    @Test
    void restartAndFailoverThatLoseNothingNeedNobody() {
        List<JsonNode> restores = operator.list("restores");
        Feed reader = new Feed(client);
        for (Restore outage : List.<Restore>of(
                this::restartDatabase, () -> SYNCHRONOUS_REPLICA.take(rig).run())) {
            client.awaitRefund(client.refund(client.payUntil(Order.good(), "succeeded"), 500), "succeeded");
            client.payUntil(Order.of(Order.DECLINED_CARD), "failed");
            // The gateway is ahead of the database by an unconfirmed intent and by a charge, and neither is a loss.
            List<Fault> answers = List.of(
                    gateway.fault("create", "times", 1, "hold", "after"),
                    gateway.fault("confirm", "times", 1, "hold", "after"));
            List<String> underWay = client.payMany(2);
            answers.forEach(answer -> answer.awaitFired(1));
            reader.catchUp();

            outage.run();

            client.payUntil(Order.good(), "succeeded");
            answers.forEach(Fault::remove);
            underWay.forEach(id -> client.awaitStatus(id, "succeeded"));
            assertThat(operator.list("restores")).isEqualTo(restores);
        }
        assertSkipsNoEvent(reader);
    }

    @Test
    void twoDeploymentsOnOneGatewayAccountLeaveEachOtherAlone() throws IOException {
        Instant start = Instant.now();
        List<JsonNode> restores = operator.list("restores");
        client.awaitRefund(client.refund(client.payUntil(Order.good(), "succeeded"), 500), "succeeded");
        try (Rig other = start("RestoreTest-other", gateway)) {
            Client stranger = other.newClient();
            stranger.awaitRefund(stranger.refund(stranger.payUntil(Order.good(), "succeeded"), 500), "succeeded");

            restartDatabase();

            client.payUntil(Order.good(), "succeeded");
            assertThat(operator.list("restores")).isEqualTo(restores);
            assertThat(new Operator(other).list("restores")).isEmpty();
            assertThat(rig.reconcile(start, false).path("findings")).isEmpty();
            assertThat(other.reconcile(start, true).path("findings")).isEmpty();
            audit(client, stranger);
        }
        // The last audit cannot ask the other deployment.
        client = rig.newClient();
        auditor = new Auditor(gateway, rig::outboxSize);
    }

    @Test
    void repairOnRequestAdoptsChargesWhoseLossNothingShowed() {
        Instant start = Instant.now();
        Order replayedEarly = Order.good();
        Order replayedLate = Order.good();
        String early = forgotten.payUntil(replayedEarly, "succeeded");
        String late = forgotten.payUntil(replayedLate, "succeeded");
        operator.pause();
        rig.execute("""
                with lost as (delete from payment where idempotency_key in (?, ?) returning seq)
                delete from event where subject in (select seq from lost)""", replayedEarly.key(), replayedLate.key());
        gateway.forgetKeys();
        client.pay(replayedEarly);

        JsonNode findings = rig.reconcile(start, true).path("findings");

        assertThat(findings)
                .extracting(each -> each.path("kind").asString() + " "
                        + each.path("payment_id").asString())
                .containsExactlyInAnyOrder("status_differs " + early, "missing_here " + late);
        operator.resume();
        assertThat(client.pay(replayedLate)).isEqualTo(late);
        for (String id : List.of(early, late)) {
            client.awaitStatus(id, "succeeded");
            assertThat(gateway.operations(id)).containsOnlyOnce("create", "confirm");
        }
    }

    private static Rig start(String name, @Nullable Gateway shared) {
        Parts parts = new Parts(false, Parts.chosen().queuesInContainer(), false);
        Rig started = new Rig(Path.of("target", "logs", name + ".log"), parts, InJvmHost.WITH_LOOPS, shared);
        Stream.of(Role.values()).forEach(started::add);
        started.heal();
        return started;
    }

    private void audit(Client... clients) {
        Auditor.Verdict verdict = auditor.audit(List.of(clients), Rig.TIME_TO_FINISH);
        assertThat(verdict.violations()).withFailMessage(verdict.explanation()).isEmpty();
    }

    /** The reader gets all that the timelines have and that a new reader gets. */
    private void assertSkipsNoEvent(Feed reader) {
        rig.awaitNoWork();
        List<String> timelines = texts(client.list("/v1/payments"), "id").stream()
                .flatMap(id -> texts(client.timeline(id), "id").stream())
                .toList();
        Feed newReader = new Feed(client);
        Await.until(
                "the feed has every event",
                () -> texts(newReader.catchUp(), "id").containsAll(timelines));
        List<String> all = texts(newReader.catchUp(), "id");
        assertThat(texts(reader.catchUp(), "id")).containsAll(all);
    }

    private List<String> payBatch(String batch) {
        List<Order> orders =
                List.of(Order.good().with("batch", batch), Order.good().with("batch", batch));
        return client.payInBulk(orders).stream()
                .map(result -> result.at("/payment/id").asString())
                .toList();
    }

    /** Stands for the time that a restore takes. */
    private void expire(String id) {
        rig.execute("update payment set expires_at = now() where id = ?::uuid", id.substring("pay_".length()));
    }

    /** Stands for a busy database, whose feed runs far ahead of the transaction ids that a restore comes back to. */
    private void useUpTransactionIds() {
        rig.execute("do $$ begin for i in 1..10000 loop perform pg_current_xact_id(); commit; end loop; end $$");
    }

    private void restartDatabase() {
        rig.postgres().kill();
        rig.postgres().start();
    }

    private void awaitCopiedHeartbeat() {
        JsonNode tags = queueTags();
        Await.until("the queue has a later heartbeat", () -> !queueTags().equals(tags));
    }

    private JsonNode queueTags() {
        return rig.sqs()
                .queues()
                .call("ListQueueTags", Map.of("QueueUrl", rig.sqs().queues().payments()));
    }

    private List<String> intentStatuses(String paymentId) {
        return gateway.ledger().stream()
                .filter(intent -> intent.path("payonce_id").asString("").equals(paymentId))
                .map(intent -> intent.path("status").asString())
                .toList();
    }

    private static List<String> texts(List<JsonNode> objects, String member) {
        return objects.stream().map(object -> object.path(member).asString("")).toList();
    }
}
