package dev.payonce.chaos;

import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;

/** One scenario, carried out. If a restore may have undone any of it, it is all done again with the same keys. */
final class ScenarioRun {
    private static final Duration POLL = Duration.ofSeconds(1);

    /** A request met a database that has forgotten what went before it. */
    @SuppressWarnings("serial")
    private static final class UndoneByRestore extends RuntimeException {}

    private final Scenario scenario;
    private final List<Order> orders;
    private final RecordingClient recorder;
    private final Gateway gateway;
    private final LostPeriods lostPeriods;
    private final int firstPeriod;
    private volatile int period;
    private volatile List<String> ids = List.of();

    ScenarioRun(
            Scenario scenario, List<Order> orders, RecordingClient recorder, Gateway gateway, LostPeriods lostPeriods) {
        this.scenario = scenario;
        this.orders = scenario.shape(orders);
        this.recorder = recorder;
        this.gateway = gateway;
        this.lostPeriods = lostPeriods;
        this.firstPeriod = lostPeriods.period();
        this.period = firstPeriod;
    }

    /** Returns once the payments are acknowledged. Anybody may call it again. */
    void post() {
        if (scenario.isBulk()) {
            ids = recorder.payInBulk(orders);
            return;
        }
        Reply reply = recorder.pay(orders.getFirst());
        // While it was lost, the payment that shares its key may have taken that key. That one is soon declined.
        while (reply.status() == 409 && scenario == Scenario.SHARE_A_UNIQUE_KEY && lostPeriods.lostSince(firstPeriod)) {
            Await.pause(POLL);
            reply = recorder.pay(orders.getFirst());
        }
        ids = List.of(reply.ok().text("id"));
    }

    /** Reads it, as anybody may. */
    void read() {
        Reply reply = recorder.read(ids.getFirst());
        if (reply.status() != 404 || !lostPeriods.lostSince(firstPeriod)) {
            reply.ok();
        }
    }

    /** Everything after the first {@link #post}. */
    void finish() {
        for (int i = 0; i < orders.size(); i++) {
            if (scenario.mustSucceed() && !orders.get(i).paymentMethod().matches(".*(Declined|Required)")) {
                recorder.mustSucceed.add(ids.get(i));
            }
        }
        while (!followUpIsKept()) {
            period = lostPeriods.awaitRestore();
            post();
        }
    }

    private boolean followUpIsKept() {
        try {
            followUp(orders.getFirst(), ids.getFirst());
            return !lostPeriods.lostSince(period);
        } catch (UndoneByRestore undone) {
            return false;
        }
    }

    /** Most of these may be refused. The audit judges what comes of them. */
    private void followUp(Order order, String id) {
        // Every currency in the run takes a multiple of 100.
        long part = Math.max(100, order.amount() / 300 * 100);
        switch (scenario) {
            case PAY, EXPIRE_SOON, SCHEDULE, PAY_IN_BULK -> {}
            case CANCEL -> recorder.send("POST", id + "/cancel", null);
            case CANCEL_A_BATCH -> cancelBatch(order);
            case REPLACE_METADATA -> expect(recorder.send("PATCH", id, Map.of("metadata", Map.of("seen", "yes"))));
            case ERASE -> erase(id);
            case REFUND_AND_ERASE -> whenStatusIs(id, "succeeded", _ -> refundAndErase(order, id, part));
            case SHARE_A_UNIQUE_KEY -> postWithSameUniqueKey(order, id);
            case CAPTURE_PART -> capture(id, part);
            case CAPTURE_AND_VOID ->
                whenStatusIs(
                        id,
                        "authorized",
                        _ -> Parallel.run(
                                2, 2, i -> recorder.send("POST", id + (i == 0 ? "/capture" : "/cancel"), null)));
            case REFUND_TWICE -> whenStatusIs(id, "succeeded", _ -> refundTwice(order, id, part));
            case REFUND_INTO_A_500 -> whenStatusIs(id, "succeeded", _ -> refundIntoA500(order, id, part));
            case DISPUTE ->
                whenStatusIs(id, "succeeded", intent -> gateway.call("POST", "intents/" + intent + "/dispute", null));
            case REFUND_AT_THE_GATEWAY ->
                whenStatusIs(
                        id,
                        "succeeded",
                        intent -> outside(() -> gateway.outsider("/v1/refunds", "payment_intent=" + intent)));
            case CONFIRM_AT_THE_GATEWAY ->
                whenStatusIs(id, "failed", intent -> {
                    recorder.confirmedOutside.add(id);
                    outside(() -> gateway.confirmAsOutsider(intent));
                });
        }
    }

    private void erase(String id) {
        expect(recorder.send("POST", id + "/erase", null));
    }

    /** The gateway is told this reason, so the refund's key would be refused if a later send lacked it. */
    private void refundAndErase(Order order, String id, long part) {
        expect(recorder.refund(id, order.key() + 0, Map.of("amount", part, "reason", "requested_by_customer")));
        erase(id);
    }

    private void cancelBatch(Order first) {
        // So that the cancel meets some payments waiting, some being confirmed and some authorized.
        Await.pause(Duration.ofMillis(isRepeat() ? 0 : first.amount() / 100 % 2000));
        List<JsonNode> payments = recorder.cancelBatch(Scenario.batchOf(first), period);
        if (!lostPeriods.lostSince(period)) {
            payments.stream()
                    .filter(payment -> payment.path("status").asString().equals("pending"))
                    .forEach(payment ->
                            recorder.mustNotSucceed.add(payment.path("id").asString()));
        }
    }

    private void postWithSameUniqueKey(Order order, String id) {
        Order second =
                new Order(order.key() + "-rival", order.amount(), order.currency(), Order.DECLINED_CARD, order.more());
        if (isRepeat()) {
            // The second payment may have been accepted before, once this one had failed.
            whenStatusIs(id, "failed", _ -> recorder.pay(second));
        } else {
            recorder.pay(second);
        }
    }

    private void capture(String id, long amount) {
        whenStatusIs(id, "authorized", _ -> {
            Reply reply = recorder.send("POST", id + "/capture", Map.of("amount", amount));
            if (lostPeriods.lostSince(period)) {
                recorder.lostCaptures.put(id, amount);
            }
            // A repeat can come just as the first one is found at the gateway.
            if (reply.status() != 409 || !recorder.lostCaptures.containsKey(id)) {
                expect(reply);
            }
        });
    }

    /** A part twice under one key, and the rest under another, all at once. */
    private void refundTwice(Order order, String id, long part) {
        if (isRepeat()) {
            // In the order in which they fit.
            for (int i = 0; i < 2; i++) {
                if (recorder.hasRefund(order.key() + i)) {
                    repeatRefund(order, id, i, part);
                }
            }
        }
        Parallel.run(3, 3, i -> refund(order, id, i % 2, part));
    }

    /** The other request may have been retried across the restore, and have taken the whole amount meanwhile. */
    private void repeatRefund(Order order, String id, int number, long part) {
        Reply reply = refund(order, id, number, part);
        if (reply.status() == 422) {
            Reply other = refund(order, id, 1 - number, part);
            if (other.header("Idempotent-Replayed") != null
                    && other.json().path("amount").asLong() == order.amount()) {
                recorder.giveUpRefund(order.key() + number);
                return;
            }
        }
        expect(reply);
    }

    /** A second such part would fit, so only an operator may send it again. */
    private void refundIntoA500(Order order, String id, long part) {
        if (!isRepeat()) {
            gateway.fault("refund", "payonce_id", id, "times", 1, "answer", "stored_500", "effect", "skip");
        }
        expect(refund(order, id, 0, part));
    }

    private Reply refund(Order order, String id, int number, long part) {
        Object body = number == 0 ? Map.of("amount", part) : null;
        return recorder.refund(id, order.key() + number, body);
    }

    /** Waits for the outcome, and goes on with the payment's intent if it is the one wanted. */
    private void whenStatusIs(String id, String wanted, Consumer<String> next) {
        JsonNode payment = expect(recorder.read(id)).json();
        while (payment.path("status").asString().matches("pending|processing|unknown")) {
            Await.pause(POLL);
            payment = expect(recorder.read(id)).json();
        }
        if (payment.path("status").asString().equals(wanted)) {
            next.accept(payment.path("gateway_reference").asString());
        }
    }

    private Reply expect(Reply reply) {
        if ((reply.status() == 404 || reply.status() == 409) && lostPeriods.lostSince(period)) {
            throw new UndoneByRestore();
        }
        return reply.ok();
    }

    private boolean isRepeat() {
        return period != firstPeriod;
    }

    private static void outside(Runnable request) {
        try {
            request.run();
        } catch (UncheckedIOException garbled) {
            // It may have taken effect or not.
        }
    }
}
