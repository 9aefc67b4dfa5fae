package dev.payonce.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.Checkout;
import dev.payonce.dev.process.Ports;
import dev.payonce.install.Terminal.Job;
import dev.payonce.rig.Await;
import dev.payonce.rig.Installed;
import dev.payonce.rig.Slow;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** moto is a second implementation of SQS, and stands in for LocalStack, which needs Docker. */
@Slow
class MotoTest {
    @TempDir
    private Path folder;

    @Test
    void setUpScriptMakesTheSameQueuesAsDevWhichChargesThroughThemAndReplacesLostOnes() throws Exception {
        try (Terminal terminal = new Terminal(folder)) {
            URI endpoint = Ports.url(Ports.free());
            Job moto = terminal.start(
                    Map.of(),
                    Installed.program("moto_server"),
                    "--host",
                    endpoint.getHost(),
                    "--port",
                    endpoint.getPort());
            moto.await("moto listens", () -> moto.said().contains("Running on"));
            Queues devs = Queues.create(endpoint, "other");

            Path script = Checkout.root().resolve("localstack", "create-queues.sh");
            String printed = terminal.run(script, endpoint);

            assertThat(terminal.run(script, endpoint)).as("a second run").isEqualTo(printed);
            assertThat(describe(devs, "payonce")).hasSize(4).isEqualTo(describe(devs, "other"));

            RunningDev dev = RunningDev.start(
                    terminal,
                    Map.of(),
                    Checkout.root().resolve("payonce"),
                    folder.resolve("data"),
                    "--sqs-url",
                    endpoint);

            assertThat(printed.lines())
                    .contains(dev.stack().at("/queue_urls/payments").asString());
            dev.assertCharges();

            dev.stack().path("queue_urls").forEach(url -> devs.call("DeleteQueue", Map.of("QueueUrl", url)));
            Await.until(
                    "dev has made all four as they were",
                    () -> describe(devs, "payonce").equals(describe(devs, "other")));
            dev.assertCharges();
        }
    }

    /** The attributes of each queue that has the prefix, without the prefix. */
    private static List<String> describe(Queues sqs, String prefix) {
        Stream<JsonNode> urls = sqs.call("ListQueues", Map.of("QueueNamePrefix", prefix))
                .path("QueueUrls")
                .valueStream();
        return urls.map(url ->
                        sqs.call("GetQueueAttributes", Map.of("QueueUrl", url, "AttributeNames", List.of("All"))))
                .map(answer -> (ObjectNode) answer.path("Attributes"))
                .map(attributes -> attributes.remove(List.of("CreatedTimestamp", "LastModifiedTimestamp")))
                .map(attributes -> inOrder(attributes).replace(prefix, ""))
                .sorted()
                .toList();
    }

    /** The redrive policy is JSON in a string, with its members in any order. */
    private static String inOrder(ObjectNode attributes) {
        String redrive = attributes.path("RedrivePolicy").asString("{}");
        return attributes
                .put(
                        "RedrivePolicy",
                        JsonMapper.shared().readValue(redrive, TreeMap.class).toString())
                .toString();
    }
}
