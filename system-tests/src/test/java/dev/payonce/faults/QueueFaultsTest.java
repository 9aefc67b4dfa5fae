package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.parts.Queues;
import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Order;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import dev.payonce.system.SystemTest;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueFaultsTest extends SystemTest {
    private static final int EXIT_AFTER_SIGTERM = 143;

    private final Queues queues = rig.sqs().queues();

    @Test
    @Slow
    void unreadableMessagesEndInTheDeadLetterQueueAndHoldNoSlot() {
        worker.runWith(Map.of("PAYONCE_WORKER_SLOTS", "100")).start();
        List<String> bodies = List.of("not ids", "{\"id\": 1}", "1,,2", "-1", "9".repeat(30), "1,".repeat(5000) + "1");
        int unreadable = 120;
        for (int i = 0; i < unreadable; i++) {
            queues.call(
                    "SendMessage",
                    Map.of(
                            "QueueUrl", queues.payments(),
                            "MessageBody", bodies.get(i % bodies.size()),
                            "MessageAttributes",
                                    Map.of("JavaType", Map.of("DataType", "String", "StringValue", "no.Such"))));
        }

        client.payMany(200);

        awaitAllSucceeded(200);
        Await.until("they are all dead-lettered", () -> rig.depth(queues.paymentsDead()) == unreadable);
        assertThat(worker.metric("payonce_unreadable_messages_total")).isGreaterThanOrEqualTo(unreadable);
    }

    @Test
    @Slow
    void aDeletedQueueIsNamedInTheStatusAndLoggedOnceAndTheReportEndsWithNothingToPublish() {
        // Only a process filters repeated lines.
        List.of(relay, worker).forEach(node -> node.runAsProcess(Map.of()));
        rig.heal();
        long linesBefore = logged().size();
        String id;
        queues.call("DeleteQueue", Map.of("QueueUrl", queues.payments()));
        try {
            id = client.pay(Order.good());
            Await.until(
                    "the status shows it",
                    () -> text(gatewayStatus(), "last_error").contains("does not exist"));

            assertThat(text(gatewayStatus(), "state")).isEqualTo("down");
            assertThat(List.of(
                            text(gatewayStatus(), "last_error"),
                            rig.admin("GET", "/admin/v1/attention", null).ok().body()))
                    .allSatisfy(report -> assertThat(report).contains("payonce-payments", "Create it again"));
            // The relay then has no send from which to learn that the queue is back.
            rig.execute("update outbox set state = 'waiting', due_at = now() + interval '1 day'");
            int checks = rig.sqsProxy().depthChecks();
            Await.until("the relay has met it again", () -> rig.sqsProxy().depthChecks() >= checks + 3);
        } finally {
            Queues.create(queues.endpoint());
        }

        Await.until("the report has ended", () -> text(gatewayStatus(), "state").equals("running"));
        rig.endWaits();
        client.awaitStatus(id, "succeeded");
        assertThat(logged().stream().skip(linesBefore))
                .filteredOn(line -> line.matches(".* (WARN|ERROR) .*") && !line.contains("Left out"))
                // The SQS server's own warnings are not the services'.
                .filteredOn(line -> !line.matches("\\S+ sqs .*"))
                .map(line -> line.substring(line.indexOf(' ')))
                .anyMatch(line -> line.contains("payonce-payments does not exist. Create it again"))
                .doesNotHaveDuplicates();
    }

    @Test
    @Slow
    void sigtermLetsCallsInFlightFinishAndDoesNotWaitForEver() {
        worker.runAsProcess(Map.of()).start();
        Fault endless = gateway.fault("confirm", "answer", "hang", "times", 1);
        client.pay(Order.good());
        endless.awaitFired(1);
        Fault slow = gateway.fault("confirm", "hold", "after");
        List<String> inFlight = client.payMany(200);
        slow.awaitFired(200);
        // The calls end well into the stop, long after the listener has gone.
        CompletableFuture<Void> released =
                CompletableFuture.runAsync(slow::remove, CompletableFuture.delayedExecutor(12, TimeUnit.SECONDS));

        long start = System.nanoTime();
        worker.process().stop();

        report("exited", Duration.ofNanos(System.nanoTime() - start));
        released.join();
        // After 30 s it would have been killed.
        assertThat(worker.process().awaitExit()).isEqualTo(EXIT_AFTER_SIGTERM);
        assertThat(inFlight).allSatisfy(id -> assertThat(client.status(id)).isEqualTo("succeeded"));
        worker.runWith(Map.of()).start();
        awaitAllSucceeded(201);
    }

    @Test
    @Slow
    void duplicatedAndReorderedMessagesChargeOnce() {
        rig.add(Role.WORKER).start();
        rig.sqsProxy().duplicateAndReorder();
        rig.sqsProxy().delay(Duration.ofMillis(20));
        gateway.latency(200);
        int creates = gateway.count("create");
        int confirms = gateway.count("confirm");

        client.payMany(500);

        awaitAllSucceeded(500);
        assertThat(rig.sqsProxy().disturbedCalls()).isPositive();
        assertThat(gateway.count("create") - creates).isEqualTo(500);
        assertThat(gateway.count("confirm") - confirms).isEqualTo(500);
        Await.until("every copy is deleted", () -> rig.depth(queues.payments()) == 0);
        assertThat(rig.depth(queues.paymentsDead())).isZero();
    }

    /** With the real lease. */
    @Test
    @Slow
    void callThatOutlastsItsLeaseIsNotRepeatedAndHoldsUpNoBurst() {
        Fault slow = gateway.fault("confirm", "hold", "after", "times", 1);
        String id = client.pay(Order.good());
        slow.awaitFired(1);
        Await.until(
                "the first lease would have ended",
                () -> rig.count("select count(*) from payment where seq in (select id from outbox)"
                                + " and updated_at > now() - interval '12 seconds'")
                        == 0);

        client.payMany(300);
        report("the burst finished", Await.until("the burst has finished", () -> rig.outboxSize() <= 1));

        slow.remove();
        awaitAllSucceeded(301);
        assertThat(gateway.operations(id)).containsExactly("create", "confirm");
    }

    @ParameterizedTest
    @ValueSource(strings = {"reset", "401"})
    void longOutageOrRevokedKeyFailsNothing(String answer) {
        Fault unclear = gateway.fault("confirm", "answer", "reset", "hold", "after");
        client.payMany(5);
        unclear.awaitFired(5);
        Fault outage = gateway.fault("any", "answer", answer, "effect", "skip");
        unclear.remove();
        client.payMany(15);

        // Cutting each backoff short, and the trickle, packs a long outage into moments.
        try (Sql sql = rig.sql()) {
            Await.until("each payment has been tried 25 times", () -> {
                endBackoffs();
                return sql.number("select count(*) from outbox where failures < 25") == 0;
            });
            assertThat(client.list("/v1/payments?status=unknown")).hasSize(5);
            assertThat(client.list("/v1/payments?status=processing")).hasSize(15);
            outage.remove();
            Await.until("they have finished", () -> {
                endBackoffs();
                return rig.outboxSize() == 0;
            });
        }

        awaitAllSucceeded(20);
        assertThat(rig.depth(queues.paymentsDead())).isZero();
    }

    @Test
    @Slow
    void oneWorkerKeepsAThousandCallsInFlightAndNoMore() {
        // A process, so that they must fit into its heap.
        worker.runAsProcess(Map.of()).start();
        Fault held = gateway.fault("confirm", "hold", "after");
        client.payMany(1200);

        // It asks for a message only while a full one would fit.
        held.awaitFired(1000 - 24);

        assertThat(worker.metric("payonce_slots_busy")).isBetween(0.97, 1.0);
        held.remove();
        awaitAllSucceeded(1200);
    }

    private void endBackoffs() {
        rig.execute("update lane set down = false");
        rig.endWaits();
    }
}
