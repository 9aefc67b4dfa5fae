package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import dev.payonce.rig.Sql;
import dev.payonce.rig.Trap;
import dev.payonce.rig.Trap.Moment;
import dev.payonce.system.SystemTest;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MoneyFaultsTest extends SystemTest {
    @Test
    void readOnlyDatabaseAfterApprovalChargesOnceAndStartsNoConfirm() {
        Fault approval = gateway.fault("confirm", "hold", "after", "times", 1);
        String approved = client.pay(Order.good());
        approval.awaitFired(1);
        Fault create = gateway.fault("create", "hold", "after", "times", 1);
        String notStarted = client.pay(Order.good());
        create.awaitFired(1);

        try (Sql sql = rig.sql()) {
            sql.run("alter system set default_transaction_read_only = on");
            try {
                sql.run("select pg_reload_conf()");
                // The server takes a new connection only once it has signalled all the open ones.
                Await.until("writes fail", () -> {
                    try (Sql newSession = rig.sql()) {
                        return newSession.run("show transaction_read_only").contains("on");
                    }
                });
                gateway.heal();
                Await.until("both attempts have ended", () -> worker.metric("payonce_slots_busy") == 0);

                assertThat(gateway.operations(notStarted)).containsExactly("create");
                assertThat(client.status(approved)).isEqualTo("processing");
                Reply refused = client.post(Order.good());
                assertThat(refused.status()).isEqualTo(503);
                assertThat(refused.header("Retry-After")).isNotNull();
            } finally {
                sql.run("alter system reset default_transaction_read_only");
                sql.run("select pg_reload_conf()");
            }
        }

        awaitAllSucceeded(2);
        assertThat(gateway.operations(approved)).containsExactly("create", "confirm", "retrieve");
    }

    @Test
    @Slow
    void retryAfterALostAnswerGetsTheSamePayment() {
        api.runAsProcess(Map.of()).start();
        Order order = Order.good();
        Trap committed = api.database().trap(Moment.AFTER, Statements.ACCEPT);
        Client ofOneApi = new Client(List.of(api.url()), client.apiKey());
        CompletableFuture<Reply> first = inBackground(() -> ofOneApi.post(order));
        committed.awaitCaught();
        api.process().kill();
        assertThatThrownBy(first::join).hasCauseInstanceOf(UncheckedIOException.class);
        api.runWith(Map.of()).start();

        Reply retry = client.post(order).ok();

        assertThat(retry.header("Idempotent-Replayed")).isEqualTo("true");
        awaitAllSucceeded(1);
    }

    @Test
    void chargeWithoutAReadableAnswerIsUnknownThenSucceeds() {
        worker.runWith(Map.of("PAYONCE_GATEWAY_TIMEOUT", "3s")).start();
        Map<String, Fault> faults = new HashMap<>();
        for (String answer : List.of("hang", "reset", "empty_200", "html_502", "stalled_body")) {
            Order order = Order.good();
            Fault fault = gateway.fault("confirm", "customer", order.customer(), "answer", answer);
            faults.put(client.pay(order), fault);
        }

        awaitAllSucceeded(faults.size());
        faults.forEach((id, fault) -> {
            assertThat(fault.fired()).isOne();
            assertThat(client.eventTypes(id))
                    .containsExactly("payment.created", "payment.unknown", "payment.succeeded");
        });
    }

    @Test
    void retryAfterTheGatewayForgotItsKeysChargesOnce() {
        Order order = Order.good();
        Fault charged = gateway.fault("confirm", "answer", "reset", "hold", "after", "times", 1);
        String id = client.pay(order);
        charged.awaitFired(1);

        gateway.forgetKeys();
        charged.remove();
        client.awaitStatus(id, "succeeded");
        gateway.forgetKeys();

        assertThat(client.pay(order)).isEqualTo(id);
        assertThat(gateway.operations(id)).containsExactly("create", "confirm", "retrieve");
    }

    @ParameterizedTest
    @ValueSource(strings = {"429", "401"})
    void refusalAfterAnUnclearConfirmLeavesItUnknown(String answer) {
        gateway.fault("confirm", "answer", "reset", "effect", "skip", "times", 1);
        gateway.fault("retrieve", "answer", answer, "times", 1);
        Fault refusals = gateway.fault("confirm", "answer", answer);
        String id = client.pay(Order.good());

        refusals.awaitFired(2);

        assertThat(client.status(id)).isEqualTo("unknown");
        // Had a refusal cleared the mark, the next confirm would have come without a read.
        assertThat(gateway.operations(id))
                .startsWith("create", "confirm", "retrieve", "retrieve", "confirm", "retrieve", "confirm");
        refusals.remove();
        client.awaitStatus(id, "succeeded");
    }

    @Test
    void fiftyPostsOfOneKeyOnTwoApisMakeOnePayment() {
        Order order = Order.good();

        List<Reply> replies = Parallel.run(50, 50, _ -> client.post(order).ok());
        Reply otherAmount = client.post(order.costing(2000, "USD"));
        Reply otherAccount = newClient().post(order).ok();

        String id = replies.getFirst().text("id");
        assertThat(replies).extracting(reply -> reply.text("id")).containsOnly(id);
        assertThat(replies)
                .filteredOn(reply -> reply.header("Idempotent-Replayed") == null)
                .hasSize(1);
        assertThat(otherAmount.status()).isEqualTo(422);
        assertThat(otherAmount.text("code")).isEqualTo("idempotency_key_reused");
        assertThat(otherAccount.text("id")).isNotEqualTo(id);
        awaitAllSucceeded(1);
    }

    /** Each kill catches three payments: one at a gateway call, one at a write and one at its claim. */
    @ParameterizedTest
    @CsvSource({"BEFORE, create, mark", "AFTER, create, mark", "BEFORE, confirm, settle", "AFTER, confirm, settle"})
    @Slow
    void workerKilledAroundEachCallAndCommitChargesOnce(Moment moment, String call, String write) {
        worker.runAsProcess(Node.SHORT_LEASE).start();
        Fault held = gateway.fault(
                call,
                "hold",
                moment.name().toLowerCase(Locale.ROOT),
                "times",
                1,
                "effect",
                moment == Moment.BEFORE ? "skip" : "apply",
                "answer",
                "reset");
        client.pay(Order.good());
        held.awaitFired(1);
        for (String statement : List.of(write.equals("mark") ? Statements.MARK : Statements.SETTLE, Statements.CLAIM)) {
            Trap trap = worker.database().trap(moment, statement);
            client.pay(Order.good());
            trap.awaitCaught();
        }

        worker.process().kill();
        worker.database().heal();
        held.remove();
        worker.runWith(Map.of());

        report("finished by the next worker", awaitAllSucceeded(3));
    }

    @Test
    @Slow
    void workerFrozenPastItsLeaseHasItsWriteRefused() {
        worker.runAsProcess(Node.SHORT_LEASE).start();
        // On waking, the first worker learns that its confirm was turned away, and wants to clear the mark.
        Fault stale = gateway.fault("confirm", "answer", "429", "hold", "before", "times", 1);
        Fault current = gateway.fault("confirm", "hold", "after", "times", 1);
        double fenced = worker.metric("payonce_fenced_writes_total");
        String id = client.pay(Order.good());
        stale.awaitFired(1);
        worker.process().freeze();
        stale.remove();
        rig.add(Role.WORKER);
        current.awaitFired(1);
        JsonNode before = client.read(id);

        worker.process().thaw();

        Await.until("the woken attempt has ended", () -> worker.metric("payonce_slots_busy") == 0);
        assertThat(worker.metric("payonce_fenced_writes_total")).isEqualTo(fenced + 1);
        assertThat(client.read(id)).isEqualTo(before);
        current.remove();
        awaitAllSucceeded(1);
    }

    @Test
    void aConfirmThatLandsWhileItsIntentIsBeingCanceledSucceeds() {
        var late = gateway.fault("confirm", "answer", "reset", "effect", "late", "late_ms", 3000, "times", 1);
        gateway.fault("confirm", "answer", "400", "times", 1);
        var cancel = gateway.fault("cancel", "hold", "before");
        String id = client.pay(Order.good());
        cancel.awaitFired(1);
        Await.until(
                "the confirm has landed",
                () -> gateway.stats().path("late_pending").asInt() == 0);
        assertThat(client.status(id)).isEqualTo("unknown");

        cancel.remove();

        client.awaitStatus(id, "succeeded");
        assertThat(late.fired()).isOne();
        assertThat(client.read(id).path("failure").isNull()).isTrue();
    }

    @Test
    void anIntentThatIsProcessingIsAPlannedWaitThatAWebhookEnds() {
        gateway.sendWebhooks(api, 1);
        gateway.fault("confirm", "answer", "processing", "late_ms", 3_600_000, "times", 1);
        gateway.fault("confirm", "answer", "processing", "late_ms", 3_600_000, "completes_at", true);
        String waits =
                "select count(*) from outbox where failures = 0 and due_at - now() between ?::interval and ?::interval";

        String id = client.pay(Order.good());
        Await.until("it waits for a minute", () -> rig.count(waits, "30 s", "60 s") == 1);
        String announced = client.pay(Order.good());
        Await.until("the other waits for its time", () -> rig.count(waits, "59 min", "61 min") == 1);

        assertThat(gateway.operations(id)).containsExactly("create", "confirm");
        List.of(id, announced).forEach(each -> gateway.settle(text(client.read(each), "gateway_reference")));
        awaitAllSucceeded(2);
        assertThat(gateway.operations(announced)).containsExactly("create", "confirm", "retrieve");
        assertThat(client.eventTypes(id)).doesNotContain("payment.unknown");
    }
}
