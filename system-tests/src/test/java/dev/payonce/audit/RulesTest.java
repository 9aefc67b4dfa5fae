package dev.payonce.audit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Client.Told;
import dev.payonce.rig.Order;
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
    private static final Order ORDER = new Order("key", 500, "MGA", Order.GOOD_CARD);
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
    void findsAnAcknowledgedPaymentThatIsGoneAndAChargeWithoutOne() {
        assertThat(kinds(new Evidence("pay_1", List.of(ACKNOWLEDGED), null, List.of(), List.of())))
                .isEqualTo("LOST");
        assertThat(kinds(new Evidence("pay_1", List.of(), null, List.of(), List.of(charge(5)))))
                .isEqualTo("WRONG");
    }

    @ParameterizedTest
    @CsvSource({"failed, 3", "succeeded, 1", "processing, 6"})
    void findsAStatusThatWentBackwardsOrSideways(String status, int version) {
        assertThat(kinds(evidence("succeeded", List.of(charge(5)), new Told(null, "pay_1", version, status))))
                .contains("WRONG");
    }

    private static Evidence evidence(String status, List<JsonNode> intents, Told told) {
        JsonNode payment = json(
                Map.of("status", status, "version", 5, "amount", 500, "currency", "MGA", "gateway_reference", "pi_1"));
        List<JsonNode> timeline =
                List.of(json(Map.of("data", Map.of("status", "pending", "version", 1))), json(Map.of("data", payment)));
        return new Evidence("pay_1", List.of(told), payment, timeline, intents);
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
