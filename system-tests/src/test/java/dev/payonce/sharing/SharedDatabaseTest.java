package dev.payonce.sharing;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Auditor;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.InJvmHost;
import dev.payonce.rig.Installed;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Parts;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Rig;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInfo;
import org.junit.jupiter.api.TestMethodOrder;

/**
 * Two APIs, a relay and three workers behind PgBouncer, with a read replica and Redis. One class holds it all, so that
 * this stack starts once. Every test ends with the audit, and the last with a search of the server's log for pinning.
 * The order only saves time: an API leaves a replica that has failed alone for a while.
 */
@Slow
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SharedDatabaseTest {
    private static final Path LOG = Path.of("target", "logs", "SharedDatabaseTest.log");
    private static final String LOCK = "payonce:lock:reconciliation";
    private static final String TRIES = "payonce_singleton_tries_total{name=\"reconciliation\"";
    private static final String RUNS = "payonce_singleton_runs_total{name=\"reconciliation\"";
    private static final String FALLBACKS = "payonce_replica_fallbacks_total";

    private static Rig rig;
    private static Standby replica;
    private static Redis redis;

    private Client client;
    private Auditor auditor;

    @BeforeAll
    static void start() {
        Installed.program("pgbouncer");
        Installed.program("redis-server");
        // A replica is made from the primary's files, so the primary is never a container.
        rig = new Rig(LOG, new Parts(false, Parts.chosen().queuesInContainer(), true), InJvmHost.WITH_LOOPS, null);
        rig.execute("alter role " + Postgres.SERVICE_ROLE + " set log_statement = 'all'");
        replica = new Standby(rig);
        redis = Redis.start(rig.log("redis"));
        // Each ignores the one that is not its own.
        Map<String, String> variables = Map.of("PAYONCE_REPLICA_URL", replica.url(), "PAYONCE_REDIS_URL", redis.url());
        List.of(Role.API, Role.API, Role.RELAY, Role.WORKER, Role.WORKER, Role.WORKER)
                .forEach(role -> rig.add(role, variables));
    }

    @AfterAll
    static void stopAndLookForPinning() throws IOException {
        if (redis != null) {
            redis.process().kill();
        }
        if (replica != null) {
            replica.server().kill();
        }
        if (rig != null) {
            rig.close();
            assertThat(Pinning.statements(LOG)).filteredOn(Pinning::pins).isEmpty();
        }
    }

    @BeforeEach
    void open(TestInfo test) {
        rig.log("TEST").accept(test.getDisplayName());
        rig.heal();
        redis.process().start().awaitReady();
        client = rig.newClient();
        auditor = new Auditor(rig.gateway(), rig::outboxSize);
    }

    @AfterEach
    void audit() {
        rig.awaitNoWork();
        replica.catchUp();
        Auditor.Verdict verdict = auditor.audit(List.of(client), Duration.ofSeconds(30));
        assertThat(verdict.violations()).withFailMessage(verdict.explanation()).isEmpty();
    }

    @Test
    void theMainScenariosPassThroughThePoolerAndReachTheServersLog() throws IOException {
        Instant start = Instant.now();
        // It takes its locks in the database, as a worker does by default.
        Node worker = rig.add(Role.WORKER);
        try (Receiver receiver = new Receiver()) {
            String endpoint = receiver.subscribe(client);
            Order order = Order.good();
            String charged = client.payUntil(order, "succeeded");
            assertThat(client.post(order).header("Idempotent-Replayed")).isEqualTo("true");
            client.payUntil(Order.of(Order.DECLINED_CARD), "failed");
            client.payUntil(Order.of("pm_payonce_unknown"), "succeeded");
            String held = client.payUntil(Order.manual(), "authorized");
            assertThat(client.send("POST", "/v1/payments/" + held + "/capture", null, "Prefer", "wait=30")
                            .text("status"))
                    .isEqualTo("succeeded");
            client.awaitRefund(client.refund(charged, 500), "succeeded");
            client.send("PATCH", "/v1/payments/" + charged, Map.of("metadata", Map.of("seen", "yes")))
                    .ok();
            assertThat(client.cancel(client.pay(Order.nextWeek())).text("status"))
                    .isEqualTo("canceled");
            rig.awaitNoWork();
            assertThat(receiver.taken()).containsExactlyInAnyOrderElementsOf(new Feed(client).catchUp());
            client.send("DELETE", "/v1/webhook-endpoints/" + endpoint, null).ok();

            // The largest request there is, in case a statement grows with it.
            client.payInBulk(IntStream.range(0, 1000)
                    .mapToObj(i -> (i < 100 ? Order.good() : Order.nextWeek()).with("batch", i < 100 ? "now" : "later"))
                    .toList());
            client.insist("POST", "/v1/batches/later/cancel", null).ok();
            rig.awaitNoWork();
            assertThat(client.get("/v1/batches/now").at("/counts/succeeded").asInt())
                    .isEqualTo(100);
            assertThat(client.get("/v1/batches/later").at("/counts/canceled").asInt())
                    .isEqualTo(900);

            rig.admin("POST", "/admin/v1/gateway/pause", null).ok();
            rig.admin("POST", "/admin/v1/gateway/resume", null).ok();
            assertThat(rig.reconcile(start, false).path("findings")).isEmpty();

            // With the replica away, the searches too pass through the pooler and into the log.
            replica.server().close();
            Api console = rig.console();
            List.of("/console", "/console/attention", "/console/accounts", "/console/audit")
                    .forEach(console::page);
            assertThat(List.of(
                            "/console/payments/" + charged,
                            "/console/payments?q=" + order.key(),
                            "/console/payments.csv"))
                    .allSatisfy(path -> assertThat(console.page(path)).contains(charged));
            assertThat(client.list("/v1/payments?batch=now")).hasSize(100);

            worker.start();
            Await.until(
                    "it has run both jobs",
                    () -> worker.metric("payonce_singleton_runs_total") >= 2 && worker.metric(TRIES) >= 1);
        } finally {
            rig.remove(worker);
            rig.execute("delete from shedlock");
        }

        assertThat(String.join("\n", Pinning.statements(LOG)))
                .contains(
                        "insert into payment",
                        "set state = 'queued'",
                        "set state = 'leased'",
                        "operator_session",
                        "shedlock",
                        "bytes_so_far");
    }

    @Test
    @org.junit.jupiter.api.Order(4)
    void withReplayPausedListsAreOldAndReadsByIdReplaysAndTheFeedAreNot() {
        String old = client.payUntil(Order.good(), "succeeded");
        Api console = rig.console();
        awaitReplicaInUse();
        replica.pauseReplay();

        Order order = Order.good();
        String fresh = client.payUntil(order, "succeeded");
        String refund = client.refund(fresh, 500);

        client.awaitRefund(refund, "succeeded");
        assertThat(client.post(order).header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(client.eventTypes(fresh)).contains("payment.succeeded");
        Await.until(
                "the feed has the refund",
                () -> new Feed(client).catchUp().toString().contains(refund));
        assertThat(ids("/v1/payments?idempotency_key=" + order.key())).containsExactly(fresh);
        assertThat(ids("/v1/payments/" + fresh + "/refunds")).containsExactly(refund);
        assertThat(console.page("/console/payments/" + fresh)).contains(fresh);

        assertThat(ids("/v1/payments")).containsExactly(old);
        assertThat(ids("/v1/refunds")).isEmpty();
        assertThat(searches(console))
                .allSatisfy(found -> assertThat(found).contains(old).doesNotContain(fresh));

        replica.server().close();

        assertThat(ids("/v1/payments")).containsExactly(fresh, old);
        assertThat(ids("/v1/refunds")).containsExactly(refund);
        assertThat(searches(console)).allSatisfy(found -> assertThat(found).contains(old, fresh));
    }

    @Test
    @org.junit.jupiter.api.Order(2)
    void thePrimaryServesListsWhileTheReplicaHangs() throws IOException {
        awaitReplicaInUse();
        replica.signal("STOP");
        try {
            String id = client.pay(Order.good());

            assertThat(Parallel.run(
                            2,
                            2,
                            _ -> client.send("GET", "/v1/payments", null).ok().body()))
                    .allSatisfy(page -> assertThat(page).contains(id));
        } finally {
            replica.signal("CONT");
        }
    }

    @Test
    @org.junit.jupiter.api.Order(1)
    void aSearchThatTheReplicasReplayCancelsIsAnsweredAllTheSame() {
        String id = client.payUntil(Order.good(), "succeeded");
        awaitReplicaInUse();
        int earlier = replica.conflicts();
        // On the replica, the search will hold payment and wait for api_key, and replay will then want payment.
        try (Sql primary = rig.sql();
                Sql standby = replica.sql()) {
            primary.run("begin");
            primary.run("lock table api_key");
            // Only a commit sends the lock on its way.
            rig.execute("update lane set rate = rate");
            replica.catchUp();
            replica.pauseReplay();
            primary.run("lock table payment");
            primary.run("commit");
            rig.execute("update lane set rate = rate");

            CompletableFuture<Reply> search = CompletableFuture.supplyAsync(
                    () -> rig.admin("GET", "/admin/v1/payments", null), Thread::startVirtualThread);
            Await.until(
                    "the search waits", () -> standby.number("select count(*) from pg_locks where not granted") > 0);
            standby.run("select pg_wal_replay_resume()");

            assertThat(search.join().ok().body()).contains(id);
        }
        Await.until("the replica has logged the conflict", () -> replica.conflicts() > earlier);
    }

    @Test
    @org.junit.jupiter.api.Order(3)
    void oneOfThreeWorkersRunsAJobWhoseLockIsInRedis() {
        redis.call("SET " + LOCK + " nobody");
        double earlier = sum(Role.WORKER, RUNS);

        redis.call("DEL " + LOCK);

        Await.until("one has run it", () -> sum(Role.WORKER, RUNS) > earlier);
        awaitEveryWorkersTry();
        assertThat(sum(Role.WORKER, RUNS) - earlier).isEqualTo(1);
        assertThat(Long.parseLong(redis.call("TTL " + LOCK))).isBetween(1L, 60L);
        assertThat(rig.count("select count(*) from shedlock")).isZero();
    }

    @Test
    void killingRedisHarmsNoPaymentAndTheJobsGoOnWhenItIsBack() {
        try (Load load = new Load(client)) {
            load.awaitMore(20);
            redis.process().kill();
            awaitEveryWorkersTry();
            load.awaitMore(20);
        }
        assertEveryPaymentSucceededWithoutDoubt();
        double earlier = sum(Role.WORKER, RUNS);

        redis.process().start().awaitReady();

        Await.until("a worker has run the job", () -> sum(Role.WORKER, RUNS) > earlier);
    }

    @Test
    void aRollingRestartUnderLoadFailsNoPaymentAndNeedsNeitherTheReplicaNorRedis() {
        replica.server().close();
        redis.process().kill();
        // Every worker has confirms in flight when it is told to stop.
        rig.gateway().latency(1000);
        List<Node> apis = rig.nodes(Role.API);
        List<Node> workers = rig.nodes(Role.WORKER);
        List<List<Node>> waves = List.of(
                List.of(apis.get(0), workers.get(0), workers.get(1)),
                List.of(apis.get(1), workers.get(2), rig.nodes(Role.RELAY).getFirst()));

        try (Load load = new Load(client)) {
            for (List<Node> wave : waves) {
                load.awaitMore(40);
                Parallel.forEach(wave, node -> {
                    node.stop();
                    node.start();
                });
            }
            load.awaitMore(20);
        }

        assertEveryPaymentSucceededWithoutDoubt();
        assertThat(rig.nodes())
                .allSatisfy(node -> Http.get(node.adminUrl().resolve("/actuator/health/readiness"))
                        .ok());
    }

    private void assertEveryPaymentSucceededWithoutDoubt() {
        rig.awaitNoWork();
        Feed feed = new Feed(client);
        Await.until(
                "the feed has every outcome",
                () -> feed.catchUp().size() >= 2 * client.told().size());
        assertThat(feed.catchUp())
                .extracting(event -> event.path("type").asString())
                .containsOnly("payment.created", "payment.succeeded");
        System.out.printf(
                "%,d payments under load, and each succeeded.%n", client.told().size());
    }

    /** An API that has found the replica away leaves it alone for a while. */
    private void awaitReplicaInUse() {
        replica.catchUp();
        Await.until("both APIs read from the replica", () -> {
            double earlier = sum(Role.API, FALLBACKS);
            rig.nodes(Role.API).forEach(_ -> client.get("/v1/refunds"));
            return sum(Role.API, FALLBACKS) == earlier;
        });
    }

    private static void awaitEveryWorkersTry() {
        Map<Node, Double> earlier =
                rig.nodes(Role.WORKER).stream().collect(toMap(worker -> worker, worker -> worker.metric(TRIES)));
        earlier.forEach(
                (worker, tries) -> Await.until(worker + " has tried for the lock", () -> worker.metric(TRIES) > tries));
    }

    private static List<String> searches(Api console) {
        return List.of(
                rig.admin("GET", "/admin/v1/payments", null).ok().body(),
                console.page("/console/payments"),
                console.page("/console/payments.csv"));
    }

    private List<String> ids(String path) {
        return client.send("GET", path, null)
                .ok()
                .json()
                .path("data")
                .valueStream()
                .map(item -> item.path("id").asString())
                .toList();
    }

    private static double sum(Role role, String metric) {
        return rig.nodes(role).stream().mapToDouble(node -> node.metric(metric)).sum();
    }
}
