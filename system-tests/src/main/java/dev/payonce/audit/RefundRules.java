package dev.payonce.audit;

import static dev.payonce.audit.Violation.Kind.DOUBLED;
import static dev.payonce.audit.Violation.Kind.LOST;
import static dev.payonce.audit.Violation.Kind.WRONG;

import java.util.List;
import tools.jackson.databind.JsonNode;

/** The promises, checked for the refunds of one payment. */
final class RefundRules {
    private RefundRules() {}

    static void check(Evidence evidence, JsonNode payment, Rules rules) {
        String currency = payment.path("currency").asString();
        List<JsonNode> made = evidence.intents().stream()
                .flatMap(intent -> intent.path("refunds").valueStream())
                .filter(refund -> !is(refund, "status", "failed"))
                .toList();
        long refunded = 0;
        for (JsonNode refund : evidence.refunds()) {
            String id = refund.path("id").asString();
            String status = refund.path("status").asString();
            List<JsonNode> own =
                    made.stream().filter(each -> belong(each, refund)).toList();
            rules.expect(own.size() <= 1, DOUBLED, "had " + id + " made " + own.size() + " times");
            if (status.equals("succeeded")) {
                refunded += refund.path("amount").asLong();
                long amount = Rules.gatewayUnits(refund.path("amount").asLong(), currency);
                rules.expect(
                        own.stream().anyMatch(each -> each.path("amount").asLong() == amount),
                        WRONG,
                        "has " + id + " succeeded, and the gateway " + own);
            } else {
                rules.expect(status.equals("failed"), LOST, "has " + id + " with no outcome");
                rules.expect(
                        !status.equals("failed") || own.isEmpty(), WRONG, "has " + id + " failed, and it was made");
            }
        }
        for (JsonNode each : made) {
            rules.expect(
                    evidence.refunds().stream().anyMatch(refund -> belong(each, refund)),
                    WRONG,
                    "lacks the gateway's refund " + each);
        }
        rules.expect(
                payment.path("amount_refunded").asLong(0) == refunded
                        && payment.path("amount_refundable").asLong(0)
                                == payment.path("amount_captured").asLong(0) - refunded,
                WRONG,
                "has amounts that are not its refunds' sum of " + refunded);
    }

    private static boolean belong(JsonNode atGateway, JsonNode refund) {
        return is(atGateway, "payonce_id", refund.path("id").asString())
                || is(refund, "gateway_reference", atGateway.path("id").asString());
    }

    private static boolean is(JsonNode node, String member, String value) {
        return node.path(member).asString("").equals(value);
    }
}
