package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.rig.Node;
import dev.payonce.rig.Order;
import dev.payonce.rig.Slow;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** It runs first, since every later process starts faster from the archives that it leaves. */
@Slow
class ClassCacheTest extends SystemTest {
    @Test
    void aServiceThatHasStoppedOnceStartsFromAnArchiveOfItsClasses() {
        List<Node> nodes = List.of(api, relay, worker);
        nodes.forEach(node -> node.runAsProcess(Map.of()));
        rig.heal();
        client.awaitRefund(client.refund(client.payUntil(Order.good(), "succeeded"), 500), "succeeded");

        // On busy cores, writing an archive can take longer than stop() allows.
        nodes.forEach(node -> node.process().handle().destroy());
        nodes.forEach(node -> node.process().awaitExit());

        assertThat(nodes).allSatisfy(node -> {
            node.service().launch();
            assertThat(node.process().handle().info().arguments().orElseThrow())
                    .anyMatch(argument -> argument.startsWith("-XX:SharedArchiveFile="));
            node.service().discard();
            node.runWith(Map.of());
        });
    }
}
