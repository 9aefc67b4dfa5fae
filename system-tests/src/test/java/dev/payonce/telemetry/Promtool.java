package dev.payonce.telemetry;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.process.Checkout;
import dev.payonce.rig.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Prometheus's own checker, and the files that it is given. */
final class Promtool {
    static final Path OPS = Checkout.root().resolve("ops");
    static final Path ALERTS = OPS.resolve("alerts.yml");

    private Promtool() {}

    /** Fails with its output unless it succeeds. */
    static void run(String command, Path rules) throws IOException, InterruptedException {
        Process promtool = new ProcessBuilder(
                        Installed.program("promtool").toString(), command, "rules", rules.toString())
                .redirectErrorStream(true)
                .start();
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);
        assertThat(promtool.waitFor()).withFailMessage(() -> output).isZero();
    }

    /** JSON is YAML too. */
    static void run(String command, Path folder, Map<String, ?> content) throws IOException, InterruptedException {
        run(
                command,
                Files.writeString(
                        folder.resolve("rules.yml"), JsonMapper.shared().writeValueAsString(content)));
    }

    static List<JsonNode> alerts() throws IOException {
        Object file = new Yaml().load(Files.readString(ALERTS));
        return JsonMapper.shared().valueToTree(file).findParents("alert");
    }

    static List<String> dashboardQueries() {
        return JsonMapper.shared().readTree(OPS.resolve("dashboard.json")).findValuesAsString("expr").stream()
                .map(query -> query.replace("$__rate_interval", "1m"))
                .toList();
    }
}
