package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Sql;
import dev.payonce.system.SystemTest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class CancelFaultsTest extends SystemTest {

    @Test
    void cancelWinsBeforeTheMarkAndIsRefusedAfterIt() {
        Fault confirm = gateway.fault("confirm", "hold", "before", "times", 1);
        String marked = client.pay(Order.good());
        confirm.awaitFired(1);
        Fault create = gateway.fault("create", "hold", "after", "times", 1);
        String unmarked = client.pay(Order.good());
        create.awaitFired(1);

        assertThat(client.cancel(marked).status()).isEqualTo(409);
        assertThat(client.cancel(unmarked).text("status")).isEqualTo("canceled");

        gateway.heal();
        client.awaitStatus(marked, "succeeded");
        Await.until("both attempts have ended", () -> worker.metric("payonce_slots_busy") == 0);
        assertThat(gateway.operations(unmarked)).containsExactly("create");
    }

    @Test
    void cancelsThatRaceTheirConfirmsAreEitherKeptOrRefused() {
        gateway.latency(100);

        List<Boolean> canceled = Parallel.run(200, 40, i -> {
            String id = client.pay(Order.good());
            Await.pause(Duration.ofMillis(i % 20 * 15L));
            boolean won = client.cancel(id).isSuccess();
            client.awaitStatus(id, won ? "canceled" : "succeeded");
            return won;
        });

        assertThat(canceled).contains(true);
    }

    @Test
    void expiryDuringTheCreateSendsNoConfirm() {
        Fault create = gateway.fault("create", "hold", "after");
        String id = client.pay(Order.good().with("expires_in", 3600));
        create.awaitFired(1);

        // Locked, so that the sweep skips it and only the mark can notice.
        try (Sql sql = rig.sql()) {
            sql.run("begin");
            sql.run("update payment set expires_at = now() where seq in (select id from outbox)");
            create.remove();
            Await.until("the mark waits", () -> sql.number("select count(*) from pg_locks where not granted") > 0);
            sql.run("commit");
        }

        client.awaitStatus(id, "failed");
        rig.awaitNoWork();
        assertThat(gateway.operations(id)).containsExactly("create", "cancel");
    }

    @ParameterizedTest
    @CsvSource({"true, succeeded", "false, failed"})
    void expiryAfterAnUnansweredConfirmFailsOnlyIfThatConfirmCanNoLongerLand(boolean landsFirst, String outcome) {
        gateway.fault("confirm", "answer", "reset", "effect", "skip", "times", 1);
        Fault read = gateway.fault("retrieve", "hold", "after", "times", 1);
        Fault cancel = gateway.fault("cancel", "hold", landsFirst ? "before" : "after");
        String id = client.pay(Order.good().with("expires_in", 3600));
        read.awaitFired(1);
        rig.execute("update payment set expires_at = now() where seq in (select id from outbox)");
        read.remove();
        cancel.awaitFired(1);
        JsonNode payment = client.read(id);

        Reply late = gateway.outsider("/v1/payment_intents/" + text(payment, "gateway_reference") + "/confirm", "");
        cancel.remove();

        assertThat(text(payment, "status")).isEqualTo("unknown");
        assertThat(late.isSuccess()).isEqualTo(landsFirst);
        client.awaitStatus(id, outcome);
        assertThat(text(client.read(id), "failure/code")).isEqualTo(landsFirst ? "" : "expired");
    }

    @Test
    void ofACaptureAndAVoidOneWinsAndIsCarriedOut() {
        List<String> ids = Parallel.run(60, 30, _ -> client.payUntil(Order.manual(), "authorized"));

        List<Reply> replies =
                Parallel.run(120, 120, i -> client.ask(i % 2 == 0 ? "capture" : "cancel", ids.get(i / 2), null));

        for (int i = 0; i < ids.size(); i++) {
            Reply capture = replies.get(2 * i);
            assertThat(List.of(capture.status(), replies.get(2 * i + 1).status()))
                    .containsExactlyInAnyOrder(202, 409);
            client.awaitStatus(ids.get(i), capture.isSuccess() ? "succeeded" : "canceled");
        }
    }

    @ParameterizedTest
    @CsvSource({"capture, succeeded", "cancel, canceled"})
    void requestWhileAWorkerOwnsTheLeaseIsCarriedOut(String action, String outcome) {
        String id = client.payUntil(Order.manual(), "authorized");
        Fault read = gateway.fault("retrieve", "hold", "after", "times", 1);
        rig.endWaits();
        read.awaitFired(1);

        // The worker has seen an authorization that nobody wants anything of, and is about to leave it for a day.
        client.ask(action, id, null).ok();

        client.awaitStatus(id, outcome);
        read.remove();
        Await.until("the first attempt has ended", () -> worker.metric("payonce_slots_busy") == 0);
        assertThat(client.status(id)).isEqualTo(outcome);
    }

    @Test
    void authorizationThatLandsAfterItsBatchWasCanceledIsVoided() {
        Fault confirm = gateway.fault("confirm", "hold", "before");
        String id = client.pay(Order.manual().with("batch", "late"));
        confirm.awaitFired(1);
        client.send("POST", "/v1/batches/late/cancel", null).ok();
        // As the sweep does once it has found nothing for ten seconds.
        rig.execute("update batch_cancel set swept = true");

        confirm.remove();

        rig.awaitNoWork();
        assertThat(client.eventTypes(id)).containsExactly("payment.created", "payment.canceled");
        assertThat(text(gateway.ledger().getLast(), "status")).isEqualTo("canceled");
    }

    @Test
    void authorizationThatTheSweepOfItsBatchHasNotReachedCannotBeCaptured() {
        String id = client.payUntil(Order.manual().with("batch", "large"), "authorized");
        rig.execute("insert into batch_cancel select max(seq), 'large', now(), true from account");

        assertThat(client.ask("capture", id, null).text("detail")).isEqualTo("Its batch has been canceled.");

        client.cancel(id).ok();
    }

    @Test
    void authorizationLeftAloneFailsWhenItLapses() {
        String id = client.payUntil(Order.manual(), "authorized");
        assertThat(rig.count("select count(*) from outbox where due_at between now() + '23 hours' and now() + '1 day'"))
                .isOne();

        gateway.call("POST", "intents/" + text(client.read(id), "gateway_reference") + "/lapse", null);
        rig.endWaits();

        client.awaitStatus(id, "failed");
        assertThat(text(client.read(id), "failure/code")).isEqualTo("authorization_expired");
    }

    @Test
    void scheduledRetryAndManualPaymentsWithOneUniqueKeyAreLiveOneAtATime() {
        client.payUntil(Order.of(Order.DECLINED_CARD).with("unique_key", "invoice-1"), "failed");
        String retry = client.pay(Order.nextWeek().with("unique_key", "invoice-1"));

        Reply refused = client.post(Order.good().with("unique_key", "invoice-1"));
        client.cancel(retry).ok();
        List<Reply> replies = Parallel.run(40, 40, _ -> client.post(Order.good().with("unique_key", "invoice-1")));

        assertThat(List.of(refused.status(), refused.text("payment_id"))).containsExactly(409, retry);
        List<Reply> won = replies.stream().filter(Reply::isSuccess).toList();
        assertThat(won).hasSize(1);
        assertThat(replies)
                .filteredOn(reply -> !reply.isSuccess())
                .extracting(reply -> reply.text("payment_id"))
                .containsOnly(won.getFirst().text("id"));
        newClient().payUntil(Order.good().with("unique_key", "invoice-1"), "succeeded");
    }

    @Test
    void lapseThatComesWhileAWorkerHasJustSeenTheAuthorizationIsNotMissed() {
        gateway.sendWebhooks(api, 1);
        Fault confirm = gateway.fault("confirm", "hold", "after");
        String id = client.pay(Order.manual());
        confirm.awaitFired(1);

        gateway.call("POST", "intents/" + text(client.read(id), "gateway_reference") + "/lapse", null);

        client.awaitStatus(id, "failed");
    }
}
