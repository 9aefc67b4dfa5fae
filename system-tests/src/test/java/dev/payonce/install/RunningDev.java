package dev.payonce.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Order;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A {@code ./payonce dev} that is ready, known by its {@code stack.json}. */
public record RunningDev(JsonNode stack) {
    /** dev takes the ports that follow its {@code --port}. */
    public static final int PORTS = 100;

    static RunningDev start(Terminal terminal, Map<String, ?> variables, Path launcher, Path data, Object... options)
            throws IOException {
        Object[] command = Stream.concat(
                        Stream.of(launcher, "dev", "--port", Ports.freeRange(PORTS), "--data", data),
                        Stream.of(options))
                .toArray();
        Path file = data.resolve("stack.json");
        terminal.start(variables, command).await("dev is ready", () -> Files.exists(file));
        return new RunningDev(JsonMapper.shared().readTree(file));
    }

    String text(String name) {
        return stack.path(name).asString();
    }

    URI url(String name) {
        return URI.create(text(name));
    }

    void assertCharges() {
        assertCharges(new Client(List.of(url("api_url")), text("api_key")));
    }

    /** The client's payment succeeds, and this stack's gateway has charged it once. */
    void assertCharges(Client client) {
        String id = client.payUntil(Order.good(), "succeeded");
        assertThat(new Gateway(url("gateway_url")).ledger())
                .filteredOn(intent -> intent.path("payonce_id").asString().equals(id))
                .extracting(intent -> intent.path("status").asString())
                .containsExactly("succeeded");
    }
}
