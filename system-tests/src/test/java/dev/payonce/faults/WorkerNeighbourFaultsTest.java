package dev.payonce.faults;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Receiver;
import dev.payonce.system.SystemTest;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** One account uses up what it can of the workers and the gateway, and a bystander is served all the same. */
class WorkerNeighbourFaultsTest extends SystemTest {
    private static final String CUSTOMER = "cus_troublesome";

    @Test
    void aRunWhoseCallsHangFillsItsSlotsAndLeavesOthersForCheckouts() {
        worker.runWith(Map.of("PAYONCE_WORKER_SLOTS", "100")).start();
        Await.until(
                "the relay can know",
                () -> rig.count("select coalesce(sum(slots), 0) from worker_slots where lane = 'payments'"
                                + " and expires_at > now()")
                        == 100);
        Fault held = gateway.fault("confirm", "customer", CUSTOMER, "hold", "after");
        client.payInBulk(ofOneCustomer(200, Map.of()));
        held.awaitFired(100);

        newClient().payUntil(Order.good(), "succeeded");
        client.payUntil(Order.good(), "succeeded");

        assertThat(held.fired()).isEqualTo(100);
        held.remove();
        awaitAllSucceeded(201);
    }

    @Test
    void largePaymentsWaitForTheirAccountsShareOfMemoryAndAreListedInSmallerPages() {
        Map<String, String> metadata =
                IntStream.range(0, 49).boxed().collect(toMap(i -> "key" + i, _ -> "語".repeat(420)));
        Map<String, Object> large = Map.of("metadata", metadata);
        // On busy cores the first calls would otherwise time out, and make room for more.
        worker.runWith(Map.of("PAYONCE_GATEWAY_TIMEOUT", "60s")).start();
        Instant start = Instant.now();
        Fault held = gateway.fault("confirm", "customer", CUSTOMER, "hold", "after");
        client.payInBulk(ofOneCustomer(55, large));
        client.payInBulk(ofOneCustomer(55, large));
        held.awaitFired(100);

        Client bystander = newClient();
        String id = bystander.payUntil(Order.good().with("gateway_options", large), "succeeded");

        assertThat(held.fired()).isLessThan(105);
        String intent = text(bystander.read(id), "gateway_reference");
        assertThat(gateway.outsider("/v1/payment_intents/" + intent, null)
                        .json()
                        .at("/metadata/key48")
                        .asString())
                .isEqualTo(metadata.get("key48"));
        held.remove();
        awaitAllSucceeded(110);
        assertThat(rig.reconcile(start, false).path("findings")).isEmpty();
    }

    @Test
    void endpointsThatHangLeaveSlotsForAnotherAccountsWebhooksAndCountAsFailing() {
        CompletableFuture<Void> healed = new CompletableFuture<>();
        try (Receiver hanging = new Receiver().answering(exchange -> {
                    healed.join();
                    return Receiver.status(500).answer(exchange);
                });
                Receiver working = new Receiver()) {
            for (Client account : Stream.generate(this::newClient).limit(4).toList()) {
                IntStream.range(0, 16).forEach(_ -> hanging.subscribe(account));
                account.payMany(5);
            }
            Await.until("they have filled their shares", () -> hanging.requests() >= 400);
            working.subscribe(client);

            client.payUntil(Order.good(), "succeeded");

            Await.until("its webhooks have come", () -> working.taken().size() == 2);
            assertThat(rig.count("select count(*) from outbox where kind = 'webhook' and state <> 'waiting'"))
                    .isLessThan(490);
            healed.complete(null);
            Await.until(
                    "all are known to keep failing",
                    () -> rig.count("select count(*) from endpoint where failed_tries >= 3 and secret is not null")
                            == 64);
        } finally {
            healed.complete(null);
        }
    }

    @Test
    void failuresOfOneCustomerDoNotTakeTheGatewayDown() {
        Fault failing = gateway.fault("create", "customer", CUSTOMER, "answer", "html_502", "effect", "skip");
        client.payInBulk(ofOneCustomer(30, Map.of()));

        failing.awaitFired(30);
        Await.until(
                "the worker has reported",
                () -> !text(gatewayStatus(), "last_error").isEmpty());
        failing.awaitFired(90);

        assertThat(text(gatewayStatus(), "state")).isEqualTo("running");
        failing.remove();
        awaitAllSucceeded(30);
    }

    @Test
    void refundsOfOnePaymentShareTheirLists() {
        String id = client.payUntil(Order.good(), "succeeded");
        relay.stop();
        Parallel.run(50, 10, _ -> client.refund(id, 1));
        Fault slow = gateway.fault("list", "hold", "before", "times", 1);
        int before = gateway.count("list");
        relay.start();
        Await.until(
                "all are at the worker", () -> rig.count("select count(*) from outbox where state = 'leased'") == 50);

        slow.remove();

        rig.awaitNoWork();
        assertThat(texts(client.list("/v1/refunds"), "status")).hasSize(50).containsOnly("succeeded");
        assertThat(gateway.count("list") - before).isLessThan(25);
    }

    @Test
    void callsThatAStallHasPiledUpKeepToTheRate() {
        Fault stall = gateway.fault("create", "hold", "after");
        rig.execute("update lane set rate = 40 where name = 'payments'");
        client.payMany(46);
        stall.awaitFired(46);
        long start = System.nanoTime();

        stall.remove();

        rig.awaitNoWork();
        // Stripe allows 25 confirms a second. A slow machine only makes it take longer.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(46 * 1000 / 25));
    }

    @Test
    void aCheckoutGoesBeforeTheBulkCallsThatAStallHasPiledUp() {
        Fault stall = gateway.fault("create", "customer", CUSTOMER, "hold", "after");
        rig.execute("update lane set rate = 40 where name = 'payments'");
        client.payInBulk(ofOneCustomer(40, Map.of()));
        stall.awaitFired(40);
        rig.execute("update lane set rate = 4 where name = 'payments'");
        stall.remove();
        Await.until(
                "the first is charged",
                () -> !client.list("/v1/payments?status=succeeded").isEmpty());

        newClient().payUntil(Order.good(), "succeeded");

        assertThat(client.list("/v1/payments?status=succeeded")).hasSizeLessThan(30);
    }

    @Test
    void aPauseStopsTheConfirmsThatAreWaitingForTheirTurn() {
        Fault stall = gateway.fault("create", "hold", "after");
        rig.execute("update lane set rate = 40 where name = 'payments'");
        client.payMany(30);
        stall.awaitFired(30);
        rig.execute("update lane set rate = 4 where name = 'payments'");
        stall.remove();
        Await.until(
                "confirms are waiting",
                () -> rig.count("select count(*) from call_schedule where next_at > now() + '5 s'") > 0);

        rig.admin("POST", "/admin/v1/gateway/pause", null).ok();

        Await.until("the attempts have ended", () -> worker.metric("payonce_slots_busy") == 0);
        assertThat(client.list("/v1/payments?status=succeeded")).hasSizeLessThan(30);
    }

    private static List<Order> ofOneCustomer(int count, Map<String, Object> gatewayOptions) {
        return Stream.generate(() -> Order.good().with("customer", CUSTOMER).with("gateway_options", gatewayOptions))
                .limit(count)
                .toList();
    }
}
