package dev.payonce.system;

import dev.payonce.rig.Slow;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Auditor;
import dev.payonce.rig.Await;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Sql;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The charge itself: each thing that the gateway can say, and what follows from it. */
class ChargeTest extends SystemTest {
    @Test
    @Slow
    void tenThousandPaymentsThroughTwoOfEachServiceAreEachChargedOnce() {
        List.of(rig.add(Role.RELAY), rig.add(Role.WORKER)).forEach(Node::start);
        List<String> currencies = List.of("USD", "JPY", "KWD", "ISK", "MGA");

        Parallel.run(10_000, 64, i -> client.pay(Order.good().costing(100 * (i % 9000 + 1), currencies.get(i % 5))));

        // The audit then compares each amount and currency with the ledger.
        awaitAllSucceeded(10_000);
        assertThat(rig.nodes(Role.WORKER))
                .allSatisfy(node ->
                        assertThat(node.metric("payonce_group_size_sum")).isPositive());
    }

    @Test
    void aChargeIsOneCreateAndOneConfirm() {
        String id = client.pay(Order.good());

        client.awaitStatus(id, "succeeded");
        assertThat(gateway.operations(id)).containsExactly("create", "confirm");
        assertThat(client.eventTypes(id)).containsExactly("payment.created", "payment.succeeded");
    }

    @ParameterizedTest
    @CsvSource({
        "pm_card_visa_chargeDeclined, 1999, card_declined, generic_decline",
        "pm_card_visa_chargeDeclinedInsufficientFunds, 1999, card_declined, insufficient_funds",
        "pm_card_authenticationRequired, 1999, authentication_required, authentication_required",
        "pm_no_such_card, 1999, resource_missing,",
        "pm_card_visa, 49, amount_too_small,"
    })
    void aRefusalFailsWithTheGatewaysReason(String card, int amount, String code, String declineCode) {
        String id = client.pay(Order.of(card).costing(amount, "USD"));

        client.awaitStatus(id, "failed");
        JsonNode failure = client.read(id).path("failure");
        assertThat(failure.path("code").asString()).isEqualTo(code);
        assertThat(failure.path("decline_code").stringValue(null)).isEqualTo(declineCode);
        assertThat(failure.toString()).doesNotContain("secret");
    }

    @ParameterizedTest
    @CsvSource({"429", "401"})
    void aFirstConfirmThatIsTurnedAwayIsSentAgainAndNeverUnknown(String answer) {
        var fault = gateway.fault("confirm", "answer", answer, "times", 2);
        String id = client.pay(Order.good());

        client.awaitStatus(id, "succeeded");
        assertThat(fault.fired()).isEqualTo(2);
        assertThat(gateway.operations(id)).containsExactly("create", "confirm", "confirm", "confirm");
        assertThat(client.eventTypes(id)).doesNotContain("payment.unknown");
    }

    @Test
    void aDeclineOfALaterConfirmFailsOnlyOnceTheIntentIsCanceled() {
        gateway.fault("confirm", "answer", "reset", "effect", "skip", "times", 1);
        String id = client.pay(Order.of(Order.DECLINED_CARD));

        client.awaitStatus(id, "failed");
        assertThat(gateway.operations(id)).containsExactly("create", "confirm", "retrieve", "confirm", "cancel");
        assertThat(client.read(id).at("/failure/decline_code").asString()).isEqualTo("generic_decline");
    }

    @Test
    void aDeclineWhoseAnswerIsLostKeepsItsReason() {
        gateway.fault("confirm", "answer", "reset", "times", 1);
        String id = client.pay(Order.of(Order.DECLINED_CARD));

        client.awaitStatus(id, "failed");
        assertThat(gateway.operations(id)).containsExactly("create", "confirm", "retrieve", "cancel");
        assertThat(client.read(id).at("/failure/decline_code").asString()).isEqualTo("generic_decline");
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
    void theAuditShowsAWrongOutcomeBesideTheGatewaysRequests() {
        Auditor auditor = new Auditor(gateway, rig::outboxSize);
        String id = client.pay(Order.good());
        client.awaitStatus(id, "succeeded");
        String tamper = "update payment set amount = amount + ? where seq = (select max(seq) from payment)";

        try (Sql sql = rig.sql()) {
            sql.run(tamper, 1);
            Auditor.Verdict verdict = auditor.audit(List.of(client), Duration.ofMinutes(1));
            sql.run(tamper, -1);

            assertThat(verdict.explanation())
                    .containsSubsequence(
                            "WRONG: " + id,
                            "payment.created",
                            "create",
                            "confirm",
                            "-> 200",
                            "payment.succeeded",
                            "ledger:");
        }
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

    @Test
    void interactivePaymentsPassBulkOnesAtTheRateThatIsSet() {
        relay.stop();
        List<String> bulk = Parallel.run(
                30,
                8,
                i -> client.send(
                                "POST",
                                "/v1/payments",
                                Map.of(
                                        "amount",
                                        500,
                                        "currency",
                                        "USD",
                                        "payment_method",
                                        Order.GOOD_CARD,
                                        "priority",
                                        "bulk"),
                                "Idempotency-Key",
                                "bulk-" + i)
                        .ok()
                        .text("id"));
        String interactive = client.pay(Order.good());
        rig.sqsProxy().heal();

        relay.runWith(Map.of("PAYONCE_GATEWAY_RATE", "16")).start();

        awaitAllSucceeded(bulk.size() + 1);
        // A quarter of a second's tokens admit two payments, and the newest row is the interactive one's.
        List<List<Long>> sends =
                rig.sqsProxy().sent().stream().map(sent -> sent.ids()).toList();
        assertThat(sends).allSatisfy(ids -> assertThat(ids).hasSizeLessThanOrEqualTo(2));
        long newest = sends.stream().flatMap(List::stream).max(Long::compare).orElseThrow();
        assertThat(sends.subList(0, 8)).anySatisfy(ids -> assertThat(ids).contains(newest));
        assertThat(client.status(interactive)).isEqualTo("succeeded");
    }
}
