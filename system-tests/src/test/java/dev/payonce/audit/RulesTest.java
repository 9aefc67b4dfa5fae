package dev.payonce.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Circumstances.LostAnswer;
import dev.payonce.rig.Client.Told;
import dev.payonce.rig.Order;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The auditor must be able to say no. */
class RulesTest {
    private static final Order ORDER = new Order("key", 500, "MGA", Order.GOOD_CARD, Map.of());
    private static final Told ACKNOWLEDGED = new Told(ORDER, "pay_1", 1, "pending");

    @ParameterizedTest
    @CsvSource({
        "succeeded, 1, 5, ''",
        "failed,    0, 5, ''",
        "succeeded, 2, 5, DOUBLED",
        "succeeded, 0, 5, WRONG",
        "succeeded, 1, 500, WRONG",
        "failed,    1, 5, WRONG",
        "canceled,  1, 5, WRONG",
        "unknown,   1, 5, LOST"
    })
    void comparesTheOutcomeWithTheLedger(String status, int charges, int charged, String expected) {
        assertThat(kinds(evidence(status, Collections.nCopies(charges, charge(charged)), ACKNOWLEDGED)))
                .isEqualTo(expected);
    }

    @Test
    void findsTextThatAnErasureHasLeft() {
        Evidence erased = evidence("succeeded", List.of(charge(5)), ACKNOWLEDGED);
        erased.payment().asObject().put("erased_at", "2027-01-31T09:00:00Z");
        assertThat(kinds(erased)).isEmpty();

        erased.payment().asObject().putObject("metadata").put("name", "personal");
        assertThat(kinds(erased)).isEqualTo("WRONG");
    }

    @Test
    void findsAnAcknowledgedPaymentThatIsGoneAndAChargeWithoutOne() {
        assertThat(kinds(new Evidence("pay_1", List.of(ACKNOWLEDGED), null, List.of(), List.of(), List.of())))
                .isEqualTo("LOST");
        assertThat(kinds(new Evidence("pay_1", List.of(), null, List.of(), List.of(charge(5)), List.of())))
                .isEqualTo("WRONG");
    }

    @ParameterizedTest
    @CsvSource({"failed, 3", "succeeded, 1", "processing, 6"})
    void findsAStatusThatWentBackwardsOrSideways(String status, int version) {
        assertThat(kinds(evidence("succeeded", List.of(charge(5)), new Told(null, "pay_1", version, status))))
                .contains("WRONG");
    }

    @ParameterizedTest
    @CsvSource({
        "succeeded, 1, 200, ''",
        "failed,    0, 0,   ''",
        "succeeded, 2, 200, DOUBLED",
        "succeeded, 0, 200, WRONG",
        "succeeded, 1, 0,   WRONG",
        "failed,    1, 0,   WRONG",
        "unknown,   1, 0,   LOST"
    })
    void comparesARefundWithTheLedgerAndThePaymentsAmounts(String status, int made, int booked, String expected) {
        JsonNode atGateway = json(Map.of("id", "re_a", "payonce_id", "re_1", "amount", 2, "status", "succeeded"));
        JsonNode intent = charge(5).asObject().set("refunds", json(Collections.nCopies(made, atGateway)));
        Evidence charged = evidence("succeeded", List.of(intent), ACKNOWLEDGED);
        charged.payment().asObject().put("amount_refunded", booked).put("amount_refundable", 500 - booked);
        List<JsonNode> refunds = List.of(json(Map.of("id", "re_1", "status", status, "amount", 200)));

        assertThat(kinds(new Evidence(
                        "pay_1", charged.told(), charged.payment(), charged.timeline(), charged.intents(), refunds)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "pi_1, canceled,                ''",
        "pi_1, requires_payment_method, WRONG",
        "pi_1, requires_confirmation,   WRONG",
        "pi_2, requires_action,         WRONG",
        "pi_2, requires_confirmation,   ''"
    })
    void findsAFailedPaymentThatCanStillBeCharged(String intent, String status, String expected) {
        assertThat(kinds(evidence("failed", List.of(json(Map.of("id", intent, "status", status))), ACKNOWLEDGED)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"true, 1, true, ''", "true, 1, false, WRONG", "false, 1, true, WRONG", "true, 0, true, WRONG"})
    void wantsAFindingExactlyWhereAnOutsiderCharged(boolean outsider, int charges, boolean reported, String expected) {
        Evidence failed = evidence("failed", Collections.nCopies(charges, charge(5)), ACKNOWLEDGED);
        assertThat(kinds(under(new Circumstances(List.of(), 0, outsider, reported), failed)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "unknown,   succeeded, -1, ''",
        "canceled,  failed,    -1, ''",
        "canceled,  succeeded, -1, WRONG",
        "failed,    succeeded, -1, WRONG",
        "canceled,  succeeded, 1,  ''",
        "succeeded, failed,    1,  WRONG"
    })
    void restoreTakesBackVersionsButNoWordAboutMoney(String said, String status, int acceptedAfter, String expected) {
        Told told = new Told(null, "pay_1", 9, said);
        Evidence evidence = evidence(status, status.equals("succeeded") ? List.of(charge(5)) : List.of(), told);
        evidence.payment()
                .asObject()
                .put("created_at", Instant.EPOCH.plusSeconds(acceptedAfter).toString());
        var circumstances = new Circumstances(List.of(new LostAnswer(told, Instant.EPOCH)), 0, false, false);
        assertThat(kinds(under(circumstances, evidence))).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({"200, ''", "300, WRONG", "0, WRONG"})
    void partialCaptureNeedsItsRequestEvenIfARestoreLostIt(long asked, String expected) {
        Evidence evidence = evidence("succeeded", List.of(charge(2)), ACKNOWLEDGED);
        evidence.payment().asObject().put("amount_captured", 200).put("amount_refundable", 200);
        assertThat(kinds(under(new Circumstances(List.of(), asked, false, false), evidence)))
                .isEqualTo(expected);
    }

    private static Evidence under(Circumstances circumstances, Evidence plain) {
        return new Evidence(
                plain.id(),
                plain.told(),
                plain.payment(),
                plain.timeline(),
                plain.intents(),
                plain.refunds(),
                circumstances);
    }

    private static Evidence evidence(String status, List<JsonNode> intents, Told told) {
        JsonNode payment = json(Map.of(
                "status",
                status,
                "version",
                5,
                "amount",
                500,
                "amount_captured",
                500,
                "amount_refundable",
                500,
                "currency",
                "MGA",
                "gateway_reference",
                "pi_1"));
        List<JsonNode> timeline = List.of(
                json(Map.of("data", Map.of("status", "pending", "version", 1))),
                json(Map.of("type", "payment." + status, "data", payment)));
        return new Evidence("pay_1", List.of(told), payment, timeline, intents, List.of());
    }

    private static JsonNode charge(int amount) {
        return json(Map.of("id", "pi_1", "status", "succeeded", "amount_received", amount, "currency", "mga"));
    }

    private static JsonNode json(Object value) {
        return JsonMapper.shared().valueToTree(value);
    }

    private static String kinds(Evidence evidence) {
        return Rules.check(evidence).stream()
                .map(violation -> violation.kind().name())
                .collect(Collectors.joining(" "));
    }
}
