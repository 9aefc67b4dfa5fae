package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.payonce.rig.Await;
import dev.payonce.rig.Feed;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.system.SystemTest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RefundFaultsTest extends SystemTest {
    @ParameterizedTest
    @ValueSource(ints = {100, 120})
    void concurrentRefundsOfAHundredthOnTwoApisLeaveExactlyNothing(int threads) {
        String id = client.payUntil(Order.good().costing(10_000, "USD"), "succeeded");

        List<Reply> replies =
                Parallel.run(threads, threads, i -> client.refund(id, "refund-" + i, Map.of("amount", 100)));

        assertThat(replies).filteredOn(Reply::isSuccess).hasSize(100);
        assertThat(replies).filteredOn(reply -> reply.status() == 422).hasSize(threads - 100);
        rig.awaitNoWork();
        assertAmounts(id, 10_000, 0);
        assertThat(text(gateway.ledger().getLast(), "amount_refunded")).isEqualTo("10000");
    }

    /** The gateway's refund stands for one whose request a restore has lost. */
    @ParameterizedTest
    @CsvSource({"1999, failed, 1999, 0", "999, succeeded, 1499, 500"})
    void replayOfALostRefundOfTheRestTakesTheAmountThatTheGatewayRefunded(
            int atGateway, String otherStatus, int refunded, int refundable) {
        String id = client.payUntil(Order.good(), "succeeded");
        rig.admin("POST", "/admin/v1/gateway/pause", null).ok();
        String other = client.refund(id, 500);
        String rest = client.refund(id, "rest", null).ok().text("id");
        String intent = text(client.read(id), "gateway_reference");
        String form = "amount=" + atGateway + "&payment_intent=" + intent + "&metadata[payonce_id]=" + rest;
        gateway.outsider("/v1/refunds", form).ok();

        rig.admin("POST", "/admin/v1/gateway/resume", null).ok();

        assertThat(client.awaitRefund(rest, "succeeded").path("amount").asInt()).isEqualTo(atGateway);
        client.awaitRefund(other, otherStatus);
        assertAmounts(id, refunded, refundable);
        assertThat(client.refund(id, "rest", null).ok().text("id")).isEqualTo(rest);
        assertThat(keysSent(rest)).doesNotContain(rest + "-0");
    }

    @Test
    void theDatabaseItselfRefusesToReserveMoreThanWasCaptured() {
        client.payUntil(Order.good(), "succeeded");

        assertThatThrownBy(() -> rig.execute(
                        "update payment set amount_reserved = amount + 1 where seq = (select max(seq) from payment)"))
                .hasMessageContaining("refunds_fit_the_capture");
    }

    @ParameterizedTest
    @CsvSource({"reset, apply, 1", "reset, skip, 2", "stored_500, apply, 1", "stored_500, late, 1"})
    void refundWhoseAnswerIsLostIsMadeOnce(String answer, String effect, int sends) {
        String id = client.payUntil(Order.good(), "succeeded");
        Fault fault = gateway.fault("refund", "answer", answer, "effect", effect, "times", 1);

        String refund = client.refund(id, 500);

        client.awaitRefund(refund, "succeeded");
        assertThat(fault.fired()).isOne();
        assertThat(keysSent(refund)).hasSize(sends).containsOnly(refund + "-0");
        assertThat(texts(new Feed(client).catchUp(), "type"))
                .containsSubsequence("refund.created", "refund.unknown", "refund.succeeded");
    }

    @ParameterizedTest
    @CsvSource({"stored_500, 0 hours", "reset, 13 hours"})
    void keyThatIsSpentOrTooOldIsReplacedAfterTheQuietTimeIfTheRefundCannotFitTwice(String answer, String age) {
        String id = client.payUntil(Order.good(), "succeeded");
        Fault send = gateway.fault("refund", "answer", answer, "effect", "skip", "hold", "after", "times", 1);
        String refund = client.refund(id, 1000);
        send.awaitFired(1);
        rig.execute(
                "update refund set round_began_at = round_began_at - ?::interval where seq in (select id from outbox)",
                age);
        Fault lists = gateway.fault("list", "delay_ms", 1);
        send.remove();

        lists.awaitFired(3);
        assertThat(keysSent(refund)).containsExactly(refund + "-0");
        client.awaitRefund(refund, "unknown");
        rig.execute("update refund set marked_at = marked_at - interval '1 hour' where seq in (select id from outbox)");

        client.awaitRefund(refund, "succeeded");
        assertThat(keysSent(refund)).containsExactly(refund + "-0", refund + "-1");
    }

    @Test
    void partialRefundThatGot500WaitsUntilItAppearsOrAnOperatorSendsItAgain() {
        String id = client.payUntil(Order.good(), "succeeded");
        Fault completion = gateway.fault("refund", "answer", "stored_500", "effect", "on_delete", "times", 1);
        String late = client.refund(id, 500);
        client.awaitRefund(late, "unknown");
        gateway.fault("refund", "answer", "stored_500", "effect", "skip", "times", 1);
        String never = client.refund(id, 400);
        client.awaitRefund(never, "unknown");

        rig.execute(
                "update refund set marked_at = marked_at - interval '2 hours' where seq in (select id from outbox)");
        Await.until(
                "both have been listed since",
                () -> rig.count("select count(*) from outbox where due_at > now() + interval '20 minutes'") == 2);

        assertThat(rig.admin("GET", "/admin/v1/attention", null)
                        .json()
                        .path("data")
                        .valueStream())
                .filteredOn(item -> item.path("resendable").asBoolean())
                .extracting(item -> text(item, "id"))
                .containsExactlyInAnyOrder(late, never);
        completion.remove();
        rig.admin("POST", "/admin/v1/refunds/" + never + "/resend", null).ok();
        client.awaitRefund(never, "succeeded");
        rig.endWaits();
        client.awaitRefund(late, "succeeded");
        assertThat(keysSent(late)).containsExactly(late + "-0");
        assertThat(keysSent(never)).containsExactly(never + "-0", never + "-1");
        assertThat(rig.admin("POST", "/admin/v1/refunds/" + late + "/resend", null)
                        .status())
                .isEqualTo(409);
    }

    @Test
    void resendThatIsRefusedBecauseThe500HasJustCompletedIsNoFailure() {
        String id = client.payUntil(Order.good(), "succeeded");
        Fault completion = gateway.fault("refund", "answer", "stored_500", "effect", "on_delete", "times", 1);
        String refund = client.refund(id, 1999);
        client.awaitRefund(refund, "unknown");
        String resend = "/admin/v1/refunds/" + refund + "/resend";
        assertThat(rig.admin("POST", resend, null).status())
                .as("a whole refund needs no person yet")
                .isEqualTo(409);
        rig.execute(
                "update refund set round = 1, version = version + 1, marked_at = now() where seq in (select id from outbox)");
        Fault send = gateway.fault("refund", "hold", "before");

        rig.admin("POST", resend, null).ok();
        send.awaitFired(1);
        completion.remove();
        send.remove();

        client.awaitRefund(refund, "succeeded");
    }

    @Test
    void refusalOfARepeatedSendIsNoFailure() {
        String id = client.payUntil(Order.good(), "succeeded");
        gateway.fault("refund", "answer", "reset", "effect", "late", "late_ms", 3000, "times", 1);
        Fault refusal = gateway.fault("refund", "answer", "400");

        String refund = client.refund(id, 500);

        refusal.awaitFired(1);
        rig.awaitNoWork();
        assertThat(text(client.get("/v1/refunds/" + refund), "status")).isEqualTo("succeeded");
    }

    @ParameterizedTest
    @ValueSource(strings = {"webhooks", "reconciliation", "sync"})
    void lateFailureOutsideRefundAndDisputeReachOurAmountsAndEvents(String through) {
        Instant start = Instant.now();
        String id = client.payUntil(Order.good().costing(1000, "ISK"), "succeeded");
        String intent = text(client.read(id), "gateway_reference");
        JsonNode refund = client.awaitRefund(client.refund(id, 600), "succeeded");
        assertAmounts(id, 600, 400);
        if (through.equals("webhooks")) {
            gateway.sendWebhooks(api, 1);
        }

        gateway.call("POST", "refunds/" + text(refund, "gateway_reference") + "/fail", null);
        gateway.outsider("/v1/refunds", "amount=25000&payment_intent=" + intent).ok();
        gateway.call("POST", "intents/" + intent + "/dispute", null);
        if (through.equals("reconciliation")) {
            rig.reconcile(start, false);
        } else if (through.equals("sync")) {
            rig.admin("POST", "/admin/v1/payments/" + id + "/sync", null).ok();
        }

        Await.until("our records have followed", () -> {
            JsonNode payment = client.read(id);
            return payment.path("disputed").asBoolean()
                    && payment.path("amount_refunded").asInt() == 250;
        });
        assertAmounts(id, 250, 750);
        assertThat(text(client.awaitRefund(text(refund, "id"), "failed"), "failure/code"))
                .isEqualTo("expired_or_canceled_card");
        assertThat(texts(new Feed(client).catchUp(), "type"))
                .contains("refund.failed", "payment.updated")
                .containsOnlyOnce("payment.disputed")
                .filteredOn("refund.succeeded"::equals)
                .hasSize(2);
    }

    @Test
    void syncBringsARefundUpToDateWhoseNextStatusCheckIsFarOff() {
        String id = client.payUntil(Order.good(), "succeeded");
        gateway.fault("refund", "answer", "processing", "late_ms", 3000);
        String refund = client.refund(id, 500);
        Await.until("its next status check is an hour off", () -> rig.count("""
        with put_off as (
            update outbox set due_at = now() + interval '1 hour'
            where kind = 'refund' and state = 'waiting' and priority = 0 returning id)
        select count(*) from put_off
        """) == 1);
        Await.until(
                "the gateway has made it",
                () -> text(gateway.ledger().getLast(), "refunds/0/status").equals("succeeded"));

        rig.admin("POST", "/admin/v1/payments/" + id + "/sync", null).ok();

        client.awaitRefund(refund, "succeeded");
    }

    @Test
    void failureThatComesWhileAWorkerHasJustReadTheSuccessIsNotMissed() {
        String id = client.payUntil(Order.good(), "succeeded");
        gateway.sendWebhooks(api, 1);
        Fault send = gateway.fault("refund", "hold", "after");
        String refund = client.refund(id, 500);
        send.awaitFired(1);

        gateway.call("POST", "refunds/" + text(gateway.ledger().getLast(), "refunds/0/id") + "/fail", null);

        client.awaitRefund(refund, "failed");
        send.remove();
        Await.until("the first attempt has ended", () -> worker.metric("payonce_slots_busy") == 0);
        assertAmounts(id, 0, 1999);
    }

    private void assertAmounts(String id, int refunded, int refundable) {
        JsonNode payment = client.read(id);
        assertThat(List.of(
                        payment.path("amount_refunded").asInt(),
                        payment.path("amount_refundable").asInt()))
                .containsExactly(refunded, refundable);
    }

    private List<String> keysSent(String refund) {
        return texts(gateway.requests(refund), "idempotency_key");
    }
}
