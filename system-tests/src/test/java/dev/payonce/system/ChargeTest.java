package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Auditor;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Order;
import dev.payonce.rig.Sql;
import dev.payonce.rig.WithoutLoops;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The charge itself: each thing that the gateway can say, and what follows from it. */
@WithoutLoops
class ChargeTest extends SystemTest {
    @Test
    void aChargeIsOneCreateAndOneConfirmInOnePass() {
        String id = client.pay(Order.good());

        passes.publish();
        passes.attempt();

        assertThat(client.status(id)).isEqualTo("succeeded");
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

        passUntil(id, "failed");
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

        passUntil(id, "succeeded");
        assertThat(fault.fired()).isEqualTo(2);
        assertThat(gateway.operations(id)).containsExactly("create", "confirm", "confirm", "confirm");
        assertThat(client.eventTypes(id)).doesNotContain("payment.unknown");
    }

    @Test
    void aDeclineOfALaterConfirmFailsOnlyOnceTheIntentIsCanceled() {
        gateway.fault("confirm", "answer", "reset", "effect", "skip", "times", 1);
        String id = client.pay(Order.of(Order.DECLINED_CARD));

        passUntil(id, "failed");
        assertThat(gateway.operations(id)).containsExactly("create", "confirm", "retrieve", "confirm", "cancel");
        assertThat(client.read(id).at("/failure/decline_code").asString()).isEqualTo("generic_decline");
    }

    @Test
    void aDeclineWhoseAnswerIsLostKeepsItsReason() {
        gateway.fault("confirm", "answer", "reset", "times", 1);
        String id = client.pay(Order.of(Order.DECLINED_CARD));

        passUntil(id, "failed");
        assertThat(gateway.operations(id)).containsExactly("create", "confirm", "retrieve", "cancel");
        assertThat(client.read(id).at("/failure/decline_code").asString()).isEqualTo("generic_decline");
    }

    @Test
    void theAuditShowsAWrongOutcomeBesideTheGatewaysRequests() {
        Auditor auditor = new Auditor(gateway, rig::outboxSize);
        String id = client.pay(Order.good());
        passUntil(id, "succeeded");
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

    @ParameterizedTest
    @CsvSource({
        "confirm, apply, create confirm retrieve",
        "confirm, skip, create confirm retrieve confirm",
        "create, apply, create create confirm",
        "create, skip, create create confirm"
    })
    void stored500IsResolvedWithOneCharge(String operation, String effect, String requests) {
        Fault fault = gateway.fault(operation, "answer", "stored_500", "effect", effect, "times", 1);
        String id = client.pay(Order.good());

        passUntil(id, "succeeded");
        assertThat(fault.fired()).isOne();
        assertThat(gateway.operations(id)).containsExactly(requests.split(" "));
    }

    private void passUntil(String id, String status) {
        passes.repeatUntil(id + " is " + status, () -> client.status(id).equals(status));
    }
}
