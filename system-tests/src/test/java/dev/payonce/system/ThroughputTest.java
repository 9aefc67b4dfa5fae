package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Parallel;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.Slow;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Many payments at once, and the order in which a limited rate admits them. */
class ThroughputTest extends SystemTest {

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
