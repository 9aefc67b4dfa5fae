package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import dev.payonce.rig.Trap;
import dev.payonce.rig.Trap.Moment;
import dev.payonce.system.SystemTest;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class DatabaseFaultsTest extends SystemTest {
    private static final String WAITING_FOR_LOCK = "select count(*) from pg_locks where not granted";

    @Test
    @Slow
    void smallPoolServesManyClientsWithNoTransactionOpenDuringACall() {
        List<Node> nodes = List.of(api, worker);
        nodes.forEach(node -> node.runWith(Map.of("PAYONCE_DATABASE_POOL_SIZE", "4")));
        nodes.forEach(Node::start);
        Client ofOneApi = new Client(List.of(api.url()), client.apiKey());
        Fault slow = gateway.fault("confirm", "delay_ms", 20_000);

        CompletableFuture<List<Reply>> waiting = inBackground(() -> Parallel.run(
                200,
                200,
                i -> ofOneApi.send(
                        "POST",
                        "/v1/payments",
                        Order.good().body(),
                        "Idempotency-Key",
                        "key-" + i,
                        "Prefer",
                        "wait=30")));

        slow.awaitFired(200);
        assertThat(gateway.stats().path("in_flight").asInt()).isEqualTo(200);
        assertThat(rig.count("select count(*) from pg_stat_activity where state like 'idle in transaction%'"))
                .isZero();
        assertThat(ofOneApi.list("/v1/payments?status=processing")).hasSize(200);
        assertThat(waiting.join()).allMatch(Reply::isSuccess);
        awaitAllSucceeded(200);
    }

    @Test
    @Slow
    void postgresKilledUnderLoadKeepsEveryAcknowledgedPayment() {
        CompletableFuture<List<String>> load = underLoad();

        rig.postgres().kill();
        assertThat(client.post(Order.good()).status()).isEqualTo(503);
        rig.postgres().start();

        report("work resumed", untilANewPaymentSucceeds());
        awaitAllSucceeded(load.join().size() + 1);
    }

    /** With the real socket timeout. */
    @Test
    @Slow
    void silentConnectionsAreReplacedWithNoRestart() {
        CompletableFuture<List<String>> load = underLoad();

        assertThat(rig.nodes())
                .allSatisfy(node -> assertThat(node.database().silence()).isPositive());

        report("work resumed", untilANewPaymentSucceeds());
        awaitAllSucceeded(load.join().size() + 1);
        assertThat(rig.nodes()).allMatch(node -> node.metric("payonce_running") == 1);
    }

    @Test
    @Slow
    void commitWhoseAnswerIsLostNeitherDoublesNorLoses() {
        Client ofOneApi = new Client(List.of(api.url()), client.apiKey());
        Map<String, Node> writers = new LinkedHashMap<>();
        writers.put(Statements.ACCEPT, api);
        writers.put(Statements.SETTLE, worker);
        writers.put(Statements.MARK, worker);
        writers.put(Statements.CLAIM, worker);
        writers.put(Statements.PUBLISH, relay);
        List<String> ids = new ArrayList<>();

        writers.forEach((statement, node) -> {
            Trap lost = node.database().trap(Moment.AFTER, statement).cut();
            ids.add(ofOneApi.pay(Order.good()));
            lost.awaitCaught();
            if (ids.size() == 1) {
                // Or its settlement would be caught by the next trap.
                client.awaitStatus(ids.getFirst(), "succeeded");
            }
        });

        awaitAllSucceeded(writers.size());
        assertThat(ids).allSatisfy(id -> assertThat(gateway.operations(id)).containsOnlyOnce("confirm"));
    }

    @Test
    void invalidItemOfASharedCommitFailsAloneAndLeavesNoPayment() {
        Client ofOneApi = new Client(List.of(api.url()), client.apiKey());
        Map<String, Object> bad = new HashMap<>(Order.good().body());
        bad.put("priority", "bulk");
        try (Sql sql = rig.sql()) {
            // The payment's own row is fine, so this also shows that it goes when its outbox row is refused.
            sql.run("alter table outbox add constraint refuse_bulk check (priority <> 2)");
            try {
                api.database().delay(Duration.ofMillis(300));
                List<Reply> replies = Parallel.run(
                        30,
                        30,
                        i -> i == 20
                                ? ofOneApi.send("POST", "/v1/payments", bad, "Idempotency-Key", "bad")
                                : ofOneApi.post(Order.good()));

                assertThat(replies.get(20).status()).isEqualTo(503);
                assertThat(replies).filteredOn(Reply::isSuccess).hasSize(29);
            } finally {
                api.database().heal();
                sql.run("alter table outbox drop constraint refuse_bulk");
            }
        }
        awaitAllSucceeded(29);
    }

    @Test
    void lockedItemOfASharedCommitHoldsUpNoNeighbour() {
        Fault held = gateway.fault("confirm", "hold", "after");
        client.payMany(50);
        held.awaitFired(50);
        try (Sql sql = rig.sql()) {
            sql.run("begin");
            sql.run("select 1 from payment where seq = (select min(id) from outbox) for update");
            worker.database().delay(Duration.ofMillis(100));

            held.remove();

            Await.until("the neighbours have finished", () -> rig.outboxSize() == 1);
            // None of them had to be tried again.
            assertThat(client.list("/v1/payments?status=succeeded"))
                    .hasSize(49)
                    .allSatisfy(payment -> assertThat(
                                    gateway.operations(payment.path("id").asString()))
                            .containsExactly("create", "confirm"));
        }
        awaitAllSucceeded(50);
    }

    @Test
    @Slow
    void skewedClocksAndTimeZonesChangeNothing() throws IOException {
        Node otherApi = rig.nodes(Role.API).getLast();
        Map<Node, Integer> minutes = Map.of(api, 10, otherApi, -10, relay, 10, worker, -10);
        String library = Faketime.library();
        minutes.forEach((node, skew) -> node.runAsProcess(Faketime.environment(library, skew)));
        minutes.forEach((node, skew) -> {
            node.start();
            assertThat(Faketime.minutesAhead(node)).isEqualTo(skew.longValue());
        });
        gateway.fault("confirm", "answer", "reset", "times", 3);
        gateway.latency(300);
        Instant start = Instant.now();

        List<String> ids =
                IntStream.range(0, 10).mapToObj(_ -> client.pay(Order.good())).toList();

        awaitAllSucceeded(10);
        List<JsonNode> listed = client.list("/v1/payments?created_from=" + start + "&succeeded_to=" + Instant.now());
        assertThat(listed).extracting(payment -> payment.path("id").asString()).isEqualTo(ids.reversed());
        assertThat(ids).allSatisfy(id -> assertThat(gateway.operations(id)).containsOnlyOnce("create", "confirm"));

        // Signatures are checked against the true time, both ours and Stripe's.
        try (Receiver receiver = new Receiver()) {
            receiver.subscribe(client);
            gateway.sendWebhooks(api, 1);
            Instant at = Instant.now().plusSeconds(2);
            JsonNode payment = client.read(client.payUntil(
                    Order.good().with("scheduled_at", at.toString()).with("expires_in", 120), "succeeded"));
            gateway.call("POST", "intents/" + text(payment, "gateway_reference") + "/dispute", null);
            Await.until(
                    "the dispute has come round",
                    () -> texts(receiver.taken(), "type").contains("payment.disputed"));
            assertThat(Instant.parse(text(payment, "succeeded_at"))).isAfter(at);
        }
    }

    @Test
    void deadlockIsRetriedUnseen() {
        String deadlocks = "select deadlocks from pg_stat_database where datname = current_database()";
        long before = rig.count(deadlocks);
        Fault held = gateway.fault("confirm", "hold", "after");
        String id = client.pay(Order.good());
        held.awaitFired(1);

        deadlock(
                "select 1 from outbox for update",
                "select 1 from payment where seq in (select id from outbox) for update",
                () -> {
                    held.remove();
                    return client.awaitStatus(id, "succeeded");
                });
        Reply created = deadlock(
                "lock table api_key in share mode",
                "lock table account in share mode",
                () -> rig.admin("POST", "/admin/v1/accounts", Map.of("name", "deadlocked")));

        assertThat(gateway.operations(id)).containsExactly("create", "confirm");
        assertThat(created.status()).isEqualTo(201);
        Await.until("PostgreSQL has counted both deadlocks", () -> rig.count(deadlocks) >= before + 2);
    }

    @Test
    @Slow
    void apiShedsWhatASlowDatabaseCannotTakeAndLosesNothingAcknowledged() {
        api.runAsProcess(Map.of()).start();
        Client ofOneApi = new Client(List.of(api.url()), client.apiKey());
        long pid = api.process().pid();
        api.database().delay(Duration.ofMillis(1500));

        List<Reply> replies = Parallel.run(4000, 1500, _ -> ofOneApi.post(Order.good()));

        api.database().heal();
        List<Reply> accepted = replies.stream().filter(Reply::isSuccess).toList();
        assertThat(accepted).isNotEmpty();
        assertThat(replies).filteredOn(reply -> !reply.isSuccess()).isNotEmpty().allSatisfy(reply -> {
            assertThat(reply.status()).isEqualTo(503);
            assertThat(reply.header("Retry-After")).isNotNull();
        });
        accepted.forEach(reply -> client.awaitStatus(reply.text("id"), "succeeded"));
        // It exits if it outgrows its 256 MB of heap.
        assertThat(api.process().isAlive() && api.process().pid() == pid).isTrue();
    }

    /** Takes the service's two locks in the opposite order, and leaves it to be the one that is aborted. */
    private <T> T deadlock(String first, String second, Supplier<T> service) {
        try (Sql sql = rig.sql()) {
            sql.run("set deadlock_timeout = '1min'");
            sql.run("begin");
            sql.run(first);
            CompletableFuture<T> result = inBackground(service);
            Await.until("the service waits for the lock", () -> sql.number(WAITING_FOR_LOCK) > 0);
            sql.run(second);
            sql.run("commit");
            return result.join();
        }
    }

    private CompletableFuture<List<String>> underLoad() {
        CompletableFuture<List<String>> load = inBackground(() -> client.payMany(2000));
        Await.until("the load is on", () -> client.told().size() >= 400);
        return load;
    }

    private Duration untilANewPaymentSucceeds() {
        long start = System.nanoTime();
        client.awaitStatus(client.pay(Order.good()), "succeeded");
        return Duration.ofNanos(System.nanoTime() - start);
    }
}
