package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class BillingRunTest extends SystemTest {
    private static final String GATEWAY = "/admin/v1/gateway";

    @Test
    void eachItemOfABulkRequestGetsTheAnswerThatItWouldHaveGotAlone() {
        Order alone = Order.good();
        Order twice = Order.good().with("unique_key", "invoice-1");
        client.payUntil(alone, "succeeded");

        List<JsonNode> results = client.payInBulk(List.of(
                twice,
                Order.good().costing(0, "USD"),
                twice,
                twice.costing(5, "USD"),
                Order.good().with("unique_key", "invoice-1"),
                alone,
                new Order(" ", 500, "USD", Order.GOOD_CARD, Map.of()),
                Order.good().with("metadata", Map.of("a", "x".repeat(70_000))),
                Order.good()));

        assertThat(results)
                .extracting(
                        each -> String.join(" ", text(each, "status"), text(each, "replayed"), text(each, "error/code"))
                                .replace("200", "202"))
                .containsExactly(
                        "202 false ",
                        "422 false invalid_request",
                        "202 true ",
                        "422 false idempotency_key_reused",
                        "409 false unique_key_taken",
                        "202 true ",
                        "400 false idempotency_key_invalid",
                        "413 false content_too_large",
                        "202 false ");
        assertThat(text(results.getFirst(), "payment/priority")).isEqualTo("bulk");
        assertThat(client.post(twice).header("Idempotent-Replayed")).isEqualTo("true");
        assertThat(client.post(alone.with("priority", "bulk")).status()).isEqualTo(422);
        assertThat(client.send("POST", "/v1/payments/bulk", Map.of("payments", Collections.nCopies(1001, Map.of())))
                        .status())
                .isEqualTo(422);
        assertThat(client.send("POST", "/v1/payments/bulk", "{\"payments\": [" + "{},".repeat(200_000) + "{}]}")
                        .status())
                .isEqualTo(400);
        awaitAllSucceeded(3);
    }

    @Test
    void anItemThatTheDatabaseRefusesBlocksNoOther() {
        rig.execute("alter table payment add constraint refuse_777 check (amount <> 777) not valid");
        try {
            List<JsonNode> results = client.payInBulk(IntStream.range(770, 780)
                    .mapToObj(amount -> Order.good().costing(amount, "USD"))
                    .toList());

            assertThat(texts(results, "status"))
                    .containsOnlyOnce("503")
                    .element(7)
                    .isEqualTo("503");
        } finally {
            rig.execute("alter table payment drop constraint refuse_777");
        }
        awaitAllSucceeded(9);
    }

    @Test
    @Slow
    void aRunSentAgainOnTwoApisAtOnceChargesOnceAndItsBatchAddsUp() {
        List<Order> run = IntStream.range(0, 1000)
                .mapToObj(i -> Order.of(i % 10 == 0 ? Order.DECLINED_CARD : Order.GOOD_CARD)
                        .costing(1000, i % 2 == 0 ? "USD" : "JPY")
                        .with("batch", "2027/01 ü"))
                .toList();

        List<List<JsonNode>> answers = Parallel.run(2, 2, i -> client.payInBulk(i == 0 ? run : run.reversed()));

        assertThat(answers.stream()
                        .flatMap(List::stream)
                        .filter(each -> !each.path("replayed").asBoolean()))
                .hasSize(1000);
        rig.awaitNoWork();
        JsonNode batch = client.get("/v1/batches/2027%2F01%20%C3%BC");
        assertThat(Stream.of(
                                "total",
                                "counts/succeeded",
                                "counts/pending",
                                "amounts/succeeded/USD",
                                "amounts/succeeded/JPY",
                                "amounts/failed/USD",
                                "failures_by_code/card_declined")
                        .map(path -> text(batch, path)))
                .containsExactly("1000", "900", "0", "400000", "500000", "100000", "100");
        assertThat(newClient()
                        .send("GET", "/v1/batches/2027%2F01%20%C3%BC", null)
                        .status())
                .isEqualTo(404);
    }

    @Test
    void aBatchAddsUpTheSameOnceItsOutcomesHaveMovedIntoItsTotals() {
        String path = "/v1/batches/run";
        client.payUntil(Order.manual().with("batch", "run"), "authorized");
        for (int round = 1; round <= 2; round++) {
            String captured =
                    client.payUntil(Order.manual().costing(1000, "EUR").with("batch", "run"), "authorized");
            client.ask("capture", captured, Map.of("amount", 600)).ok();
            client.awaitStatus(captured, "succeeded");
            client.awaitRefund(client.refund(captured, 100), "succeeded");
            client.payUntil(Order.of(Order.DECLINED_CARD).with("batch", "run"), "failed");
            client.cancel(client.pay(Order.nextWeek().with("batch", "run"))).ok();
            JsonNode before = client.get(path);

            rig.execute("update batch_outcome set ended_at = ended_at - interval '1 minute' where batch = 'run'");
            passes.runScheduledJobs();
            Await.until(
                    "they have moved", () -> rig.count("select count(*) from batch_outcome where batch = 'run'") == 0);

            assertThat(client.get(path)).isEqualTo(before);
        }
        JsonNode batch = client.get(path);
        assertThat(Stream.of(
                                "total",
                                "counts/authorized",
                                "counts/canceled",
                                "amounts/succeeded/EUR",
                                "failures_by_code/card_declined")
                        .map(field -> text(batch, field)))
                .containsExactly("7", "1", "2", "1200", "2");
        client.send("POST", path + "/cancel", null).ok();
    }

    @Test
    void noTextInAFailureKeepsAPaymentOfABatchFromEnding() {
        client.pay(Order.nextWeek().with("batch", "odd"));

        try (Sql sql = rig.sql()) {
            sql.run("begin");
            sql.run(
                    "update payment set status = 'failed', failure = ?::json where batch = 'odd'",
                    JsonMapper.shared().writeValueAsString(Map.of("message", "a\0b \\u0000", "code", "strange")));
            assertThat(sql.run("select failure_code from batch_outcome where batch = 'odd'"))
                    .containsExactly("strange");
            sql.run("rollback");
        }
        client.send("POST", "/v1/batches/odd/cancel", null).ok();
    }

    @Test
    @Slow
    void cancelOfABatchCancelsWhatItHadSoFarAndNothingElse() {
        String done = client.payUntil(Order.good().with("batch", "run"), "succeeded");
        client.payUntil(Order.manual().with("batch", "run"), "authorized");
        Client other = newClient();
        String others = other.pay(Order.nextWeek().with("batch", "run"));
        for (int i = 0; i < 3; i++) {
            client.payInBulk(Stream.generate(() -> Order.nextWeek().with("batch", "run"))
                    .limit(800)
                    .toList());
        }

        client.send("POST", "/v1/batches/run/cancel", null).ok();

        client.payUntil(Order.good().with("batch", "run"), "succeeded");
        Await.until(
                "the rest is canceled",
                () -> text(client.get("/v1/batches/run"), "counts/canceled").equals("2401"));
        assertThat(List.of(client.status(done), other.status(others))).containsExactly("succeeded", "pending");
        other.cancel(others).ok();
    }

    @ParameterizedTest
    @ValueSource(strings = {"pause", "batch cancel"})
    void nothingIsMarkedAfterTheAnswerTo(String request) {
        Fault create = gateway.fault("create", "hold", "after", "times", 1);
        String late = client.pay(Order.good().with("batch", "run"));
        create.awaitFired(1);
        try (Sql sql = rig.sql()) {
            sql.run("""
                    create function stall() returns trigger language plpgsql as $$ begin perform pg_sleep(1.2); return null; end $$;
                    create trigger stall after update on payment for each row when (new.marked and not old.marked)
                        execute function stall()""");
            try (Sql locker = rig.sql()) {
                // A sweep skips a locked row, so only the mark's own check can stop this one.
                locker.run("begin");
                locker.run("select 1 from payment where seq in (select id from outbox) for share");
                String inFlight = client.pay(Order.good().with("batch", "run"));
                Await.until(
                        "a mark has its send permission",
                        () -> sql.number("select count(*) from pg_stat_activity where wait_event = 'PgSleep'") > 0);

                (request.equals("pause")
                                ? rig.admin("POST", GATEWAY + "/pause", null)
                                : client.send("POST", "/v1/batches/run/cancel", null))
                        .ok();

                assertThat(client.status(inFlight)).isNotEqualTo("pending");
                create.remove();
                Await.until(
                        "the other mark waits",
                        () -> sql.number("select count(*) from pg_locks where not granted") > 0);
                locker.run("commit");
                client.awaitStatus(inFlight, "succeeded");
            } finally {
                sql.run("drop function stall cascade");
            }
        }
        Await.until("both attempts have ended", () -> worker.metric("payonce_slots_busy") == 0);
        assertThat(String.join(" ", gateway.operations(late)))
                .isEqualTo(request.equals("pause") ? "create" : "create cancel");
    }

    @Test
    void aPauseDelaysChargesCapturesAndRefundsAndAPauseOfBulkOnlyThose() {
        String charged = client.payUntil(Order.good(), "succeeded");
        String authorized = client.payUntil(Order.manual(), "authorized");
        JsonNode paused = rig.admin("POST", GATEWAY + "/pause", Map.of("priority", "bulk", "reason", "wrong prices"))
                .json();
        String bulk = client.pay(Order.good().with("priority", "bulk"));
        client.payUntil(Order.good(), "succeeded");

        rig.admin("POST", GATEWAY + "/pause", null).ok();
        String interactive = client.pay(Order.good());
        String refund = client.refund(charged, 500);
        client.ask("capture", authorized, null).ok();
        // Reading goes on, and so these two get a status check, and must then be refused permission to send.
        rig.execute("update outbox set priority = 0 where kind = 'refund'");
        rig.admin("POST", "/admin/v1/payments/" + authorized + "/sync", null).ok();
        Await.until(
                "all four wait",
                () -> rig.count("select count(*) from outbox where state = 'waiting' and priority > 0") == 4);

        assertThat(List.of(text(paused, "paused_priority"), text(paused, "reason")))
                .containsExactly("bulk", "wrong prices");
        assertThat(Stream.of(bulk, interactive, refund).flatMap(id -> gateway.operations(id).stream()))
                .isEmpty();
        assertThat(gateway.operations(authorized)).containsExactly("create", "confirm", "retrieve");
        rig.admin("POST", GATEWAY + "/resume", null).ok();
        rig.admin("POST", GATEWAY + "/resume", Map.of("priority", "bulk")).ok();
        awaitAllSucceeded(5);
    }

    @Test
    void aResumeEndsOnePauseAlsoWhenItIsSentTwice() {
        Map<String, String> bulk = Map.of("priority", "bulk", "reason", "wrong prices");
        rig.admin("POST", GATEWAY + "/pause", bulk).ok();
        assertThat(pausesAfter("resume", null)).isEmpty();

        rig.admin("POST", GATEWAY + "/pause", bulk).ok();
        assertThat(pausesAfter("resume", Map.of("priority", "all"))).containsExactly("bulk wrong prices");
        assertThat(pausesAfter("pause", Map.of("reason", "drill"))).containsExactly("all drill", "bulk wrong prices");
        assertThat(pausesAfter("resume", null)).containsExactly("bulk wrong prices");
        assertThat(pausesAfter("resume", null)).containsExactly("bulk wrong prices");

        rig.admin("POST", GATEWAY + "/pause", Map.of("reason", "drill")).ok();
        assertThat(pausesAfter("resume", Map.of("priority", "bulk"))).containsExactly("all drill");
    }

    private List<String> pausesAfter(String action, Map<String, String> body) {
        return rig.admin("POST", GATEWAY + "/" + action, body)
                .ok()
                .json()
                .path("pauses")
                .valueStream()
                .map(pause -> text(pause, "priority") + " " + text(pause, "reason"))
                .toList();
    }

    @Test
    @Slow
    void aSmallRunAndAnInteractivePaymentPassALargeRunAndTheRateChangesWithNoRestart() {
        assertThat(rig.admin("PATCH", GATEWAY, Map.of("rate", 20)).text("rate")).isEqualTo("20");
        client.payInBulk(Stream.generate(Order::good).limit(1000).toList());
        Client other = newClient();
        List<String> small =
                texts(other.payInBulk(Stream.generate(Order::good).limit(5).toList()), "payment/id");

        client.payUntil(Order.good(), "succeeded");
        small.forEach(id -> other.awaitStatus(id, "succeeded"));

        JsonNode state = gatewayStatus();
        assertThat(state.path("backlog").asInt()).isGreaterThan(500);
        assertThat(text(state, "oldest_due_at")).isNotEmpty();
        rig.admin("PATCH", GATEWAY, Map.of("rate", 0)).ok();
        awaitAllSucceeded(1001);
    }

    @Test
    @Slow
    void rateLimitsSlowTheFleetDownUntilTheyEnd() {
        rig.admin("PATCH", GATEWAY, Map.of("rate", 100)).ok();
        gateway.call("PUT", "settings", Map.of("endpoint_limit", 10));
        client.payInBulk(Stream.generate(Order::good).limit(300).toList());

        Await.until("it has slowed to about what gets through", () -> {
            JsonNode state = gatewayStatus();
            return text(state, "state").equals("slowed")
                    && state.path("current_rate").asInt() < 40
                    && text(state, "last_error").contains("rate");
        });
        gateway.heal();

        awaitGatewayState("running");
        awaitAllSucceeded(300);
    }

    @ParameterizedTest
    @CsvSource({"reset, does not answer", "401, refuses our key"})
    void anOutageBringsATrickleOfProbesAndTheRecoveryFullSpeed(String answer, String why) {
        Fault outage = gateway.fault("any", "answer", answer, "effect", "skip");
        client.payMany(12);
        awaitGatewayState("down");
        client.payInBulk(Stream.generate(Order::good).limit(300).toList());

        outage.awaitFired(outage.fired() + 3);

        assertThat(rig.count("select count(*) from outbox where state = 'waiting' and failures = 0"))
                .isGreaterThan(250);
        assertThat(text(gatewayStatus(), "last_error")).contains(why);
        outage.remove();
        report("back at full speed", awaitGatewayState("running"));
        awaitAllSucceeded(312);
    }

    @Test
    void callsBeyondTheTwoThatARowPaysForAreChargedToTheRate() {
        rig.admin("PATCH", GATEWAY, Map.of("rate", 1)).ok();
        gateway.fault("confirm", "answer", "400");

        client.payUntil(Order.good(), "failed");

        Await.until(
                "the cancel is paid for",
                () -> rig.count("select floor(tokens) from bucket where lane = 'payments'") == -1);
    }

    @Test
    @Slow
    void aFloodOfVoidsDoesNotStopCheckout() {
        client.payInBulk(Stream.generate(() -> Order.manual().with("batch", "run"))
                .limit(600)
                .toList());
        Await.until(
                "all are authorized",
                () -> text(client.get("/v1/batches/run"), "counts/authorized").equals("600"));
        rig.admin("PATCH", GATEWAY, Map.of("rate", 20)).ok();
        client.send("POST", "/v1/batches/run/cancel", null).ok();

        client.payUntil(Order.good(), "succeeded");

        assertThat(client.get("/v1/batches/run").at("/counts/authorized").asInt())
                .isGreaterThan(300);
    }

    @Test
    void callsOfOneKindThatFailCannotKeepTheFleetAtATrickle() {
        List<String> ids = client.payMany(10);
        rig.awaitNoWork();
        gateway.fault("list", "answer", "html_502");
        Parallel.run(40, 8, i -> client.refund(ids.get(i % 10), 10));
        awaitGatewayState("down");

        client.payUntil(Order.good().with("priority", "bulk"), "succeeded");

        assertThat(ids).allMatch(id -> client.read(id).path("amount_refunded").asInt() == 0);
    }

    @Test
    @Slow
    void aSmallBulkRequestThatReplaysLargePaymentsIsAnsweredInPart() {
        List<Order> run = Stream.generate(Order::good).limit(200).toList();
        List<String> ids = texts(client.payInBulk(run), "payment/id");
        Map<String, Object> large = Map.of("metadata", Map.of("text", "x".repeat(60_000)));
        Parallel.run(
                ids.size(),
                8,
                i -> client.insist("PATCH", "/v1/payments/" + ids.get(i), large).ok());

        List<JsonNode> results = client.payInBulk(run);

        assertThat(results).filteredOn(each -> each.has("payment")).hasSize(100);
        assertThat(results.getLast().path("status").asInt()).isEqualTo(503);
        assertThat(client.get("/v1/events?limit=1000").path("data").size()).isBetween(1, 40);
        assertThat(new Feed(client).catchUp()).hasSizeGreaterThanOrEqualTo(400);
    }
}
