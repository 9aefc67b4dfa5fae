package dev.payonce.faults;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Await;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Gateway.Fault;
import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Sql;
import dev.payonce.system.SystemTest;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What is wrong with our key or our account at the gateway must fail no payment. */
class AccountFaultsTest extends SystemTest {
    @ParameterizedTest
    @CsvSource({
        "confirm, testmode_charges_only, 400 testmode_charges_only",
        "create, livemode_mismatch, 400 livemode_mismatch",
        "confirm, 403, 403"
    })
    void refusalOfTheAccountTakesTheGatewayDownAndFailsNothing(String operation, String answer, String shown) {
        Fault refusal = gateway.fault(operation, "answer", answer);
        List<String> ids = client.payMany(3);

        awaitGatewayState("down");

        assertThat(text(gatewayStatus(), "last_error")).contains(shown);
        assertThat(ids).allSatisfy(id -> assertThat(client.status(id)).isIn("pending", "processing"));
        refusal.remove();
        awaitAllSucceeded(3);
        awaitGatewayState("running");
    }

    @Test
    void refundThatTheAccountMayNotMakeWaitsAndItsTryKeepsTheRequestId() {
        String id = client.payUntil(Order.good(), "succeeded");
        gateway.fault("refund", "answer", "testmode_charges_only", "times", 1);

        String refund = client.refund(id, 500);

        client.awaitRefund(refund, "succeeded");
        try (Sql sql = rig.sql()) {
            assertThat(sql.run("select error from failed_try order by seq desc limit 1"))
                    .containsExactly("refund: HTTP 400 testmode_charges_only (Request-Id %s)"
                            .formatted(text(gateway.requests(refund).getFirst(), "request_id")));
        }
    }

    @Test
    void rateLimitWithNoCodeSlowsTheFleetAndLeavesNothingUnknown() {
        gateway.fault("confirm", "answer", "429_concurrency", "times", 1);

        String id = client.payUntil(Order.good(), "succeeded");

        awaitGatewayState("slowed");
        assertThat(client.eventTypes(id)).doesNotContain("payment.unknown");
    }

    @Test
    void keyOfAnotherAccountChargesNothingUntilItIsMendedOrAccepted() {
        client.payUntil(Order.good(), "succeeded");
        worker.runWith(Map.of("PAYONCE_GATEWAY_KEY", Gateway.keyOf("other"))).start();
        String id = client.pay(Order.good()
                .with("payment_method", gateway.attach(Order.GOOD_CARD, "cus_1"))
                .with("customer", "cus_1"));

        awaitGatewayState("down");
        assertThat(text(gatewayStatus(), "last_error")).contains("another account");
        assertThat(rig.admin("GET", "/admin/v1/attention", null)
                        .json()
                        .at("/counts/gateway")
                        .asInt())
                .isOne();
        Await.until(
                "its message has waited", () -> rig.count("select count(*) from outbox where state = 'queued'") == 1);

        Node mended = rig.add(Role.WORKER);
        client.awaitStatus(id, "succeeded");
        assertThat(gateway.operations(id)).containsOnlyOnce("create", "confirm");
        assertThat(gateway.ledger("other")).isEmpty();
        rig.remove(mended);

        rig.admin("POST", "/admin/v1/gateway/accept-key", null).ok();
        // It is refused at the create, and so leaves the shared database no intent of the other account.
        client.payUntil(Order.good().costing(1, "USD"), "failed");
        awaitGatewayState("running");
    }
}
