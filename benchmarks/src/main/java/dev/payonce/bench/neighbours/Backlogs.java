package dev.payonce.bench.neighbours;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.payonce.bench.load.JsonApi;
import dev.payonce.bench.systems.BulkRun;
import dev.payonce.bench.systems.Role;
import dev.payonce.bench.systems.RunningSystem;
import dev.payonce.bench.systems.Tables;
import dev.payonce.dev.Accounts;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Processes;
import dev.payonce.rig.Api;
import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Receiver;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Loads of valid work that is costly for the relay and the worker. */
final class Backlogs {
    /** The simulator's faults are aimed at this customer's payments. */
    private static final String CUSTOMER = "cus_neighbour";

    private static final Duration STALL = Duration.ofSeconds(20);
    private static final Duration STATE_POLL = Duration.ofMillis(200);
    private static final Duration TIME_TO_FINISH = Duration.ofSeconds(30);
    private static final int REQUESTS_PER_PAYMENT = 2;

    private static final String BUFFERS = """
            select coalesce(sum(shared_blks_hit + shared_blks_read), 0) from pg_stat_statements
            where toplevel and userid = '%s'::regrole""".formatted(Postgres.SERVICE_ROLE);

    private Backlogs() {}

    /** 20 accounts have 16 endpoints each that never answer, and 20 events for each. */
    static void hangingEndpoints(LoadRun run) {
        Receiver receiver = new Receiver();
        CompletableFuture<Boolean> over = new CompletableFuture<>();
        receiver.answering(_ -> over.join());
        run.afterwards(receiver::close);

        List<JsonApi> accounts =
                Stream.generate(run.system()::newAccount).limit(20).toList();
        for (JsonApi account : accounts) {
            for (int endpoint = 0; endpoint < 16; endpoint++) {
                run.subscribe(account, receiver);
            }
        }
        Map<String, String> fields = new HashMap<>(BulkRun.nextWeek());
        fields.put("priority", "interactive");
        accounts.forEach(account -> run.send(account, 20, fields));
        run.measure();
        over.complete(false);
    }

    /** The only worker is frozen for 20 s before a backlog. The period begins when it is thawed. */
    static void stalledWorker(LoadRun run) {
        Child worker = requireNonNull(run.system().services().get(Role.WORKER));
        run.send(
                run.system().newAccount(),
                paymentsFor(run.sizes().scale().plus(STALL.multipliedBy(2)), Neighbour.DEFAULT_RATE),
                Map.of());
        Await.pause(Duration.ofSeconds(1));
        worker.freeze();
        Await.pause(STALL);
        Instant thawed = Instant.now();
        worker.thaw();
        run.measure();
        GatewayRequests requests = GatewayRequests.between(thawed, Instant.now(), run.system());
        run.report("most_requests_in_a_second", requests.mostInASecond());
        run.report("most_to_one_endpoint", requests.mostInASecondToOneEndpoint());
    }

    /** 3,000 bulk payments have confirms that take 20 s. */
    static void slowConfirms(LoadRun run) {
        run.afterwards(fault(run, "confirm", "delay_ms", 20_000)::remove);
        run.send(run.system().newAccount(), 3000, Map.of("customer", CUSTOMER));
        // At this rate they would fill a worker's 1,000 slots in 5 s.
        Await.pause(Duration.ofSeconds(5));
        run.measure();
    }

    /** 1,000 payments of one customer get 502, beside a third account's good run that could use the whole rate. */
    static void failingCustomer(LoadRun run) {
        run.afterwards(fault(run, "any", "answer", "html_502", "effect", "skip")::remove);
        run.send(run.system().newAccount(), 1000, Map.of("customer", CUSTOMER));
        // Until the good run begins, nearly every call fails.
        Await.pause(Duration.ofSeconds(1));
        BulkRun good = run.send(
                run.system().newAccount(),
                paymentsFor(run.sizes().scale().plusSeconds(5), Neighbour.HIGH_RATE),
                Map.of());

        run.measureRate(
                "good_run_per_second",
                () -> good.report().at("/counts/succeeded").asLong(),
                () -> {
                    boolean down = false;
                    for (long end = System.nanoTime() + run.sizes().scale().toNanos(); System.nanoTime() - end < 0; ) {
                        down |= run.system()
                                .admin()
                                .get("/admin/v1/gateway")
                                .path("state")
                                .asString()
                                .equals("down");
                        Await.pause(STATE_POLL);
                    }
                    run.report("gateway_went_down", down ? 1 : 0);
                });
    }

    /** One payment gets 1,000 refunds. The list calls are counted until the last has finished. */
    static void manyRefunds(LoadRun run) {
        int refunds = 1000;
        JsonApi account = run.system().newAccount();
        String path = "/v1/payments/%s/refunds"
                .formatted(run.charge(account, 1, Map.of("amount", refunds)).getFirst());
        int before = run.system().gateway().count("list");
        CompletableFuture<List<JsonNode>> sent = CompletableFuture.supplyAsync(
                () -> Parallel.run(
                        refunds,
                        4,
                        number ->
                                account.send("POST", path, Map.of("amount", 1), "Idempotency-Key", "refund-" + number)),
                Thread::startVirtualThread);
        run.measure();
        sent.join();
        run.settle();
        run.report("list_calls_per_refund", (double) (run.system().gateway().count("list") - before) / refunds);
    }

    /** 1,000 payments of 60 KB each, while their calls take 15 s. They should finish once the calls are fast again. */
    static void largePayments(LoadRun run) {
        Gateway.Fault slow = fault(run, "any", "delay_ms", 15_000);
        Map<String, Object> fields = new HashMap<>(largeFields());
        fields.put("customer", CUSTOMER);
        BulkRun large = run.send(run.system().newAccount(), 1000, fields);
        run.measure();
        slow.remove();
        try (Tables tables = run.system().connect()) {
            Processes.await(TIME_TO_FINISH, () -> tables.unfinished(large.batch()) == 0);
        }
        run.report("finished_of_1000", large.report().at("/counts/succeeded").asInt());
    }

    /** 3,000 accounts have a bulk payment each, and all fall due at once. */
    static void manyAccounts(LoadRun run) {
        int accounts = 3000;
        RunningSystem system = run.system();
        String keyPrefix = Accounts.newKey();
        try (Tables tables = system.connect()) {
            tables.execute("""
                    with made as (insert into account (name) select generate_series(0, %d - 1) returning seq, name)
                    insert into api_key (account_seq, secret_hash) select seq, sha256(('%s' || name)::bytea) from made
                    """.formatted(accounts, keyPrefix));
            system.admin().send("POST", "/admin/v1/gateway/pause", Map.of("priority", "bulk"));
            Parallel.run(
                    accounts,
                    16,
                    number -> new JsonApi(Api.client(system.api().api().url(), keyPrefix + number))
                            .send(
                                    "POST",
                                    "/v1/payments",
                                    Order.good().with("priority", "bulk").body(),
                                    "Idempotency-Key",
                                    "renewal"));
            system.admin().send("POST", "/admin/v1/gateway/resume", Map.of("priority", "bulk"));
            run.measureRate("buffers_per_second", () -> tables.number(BUFFERS), run::pauseForPeriod);
        }
    }

    /** As much metadata for the gateway as a payment may have. */
    static Map<String, Object> largeFields() {
        Map<String, String> metadata =
                IntStream.range(0, 49).boxed().collect(toMap(number -> "field_" + number, _ -> "語".repeat(420)));
        return Map.of("gateway_options", Map.of("metadata", metadata));
    }

    private static Gateway.Fault fault(LoadRun run, String operation, Object... members) {
        return run.system()
                .gateway()
                .fault(
                        operation,
                        Stream.concat(Stream.of("customer", CUSTOMER), Stream.of(members))
                                .toArray());
    }

    /** Enough to use the whole rate for this long. */
    private static int paymentsFor(Duration time, int rate) {
        return Math.toIntExact(time.toSeconds() * rate / REQUESTS_PER_PAYMENT);
    }
}
