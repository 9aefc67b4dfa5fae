package dev.payonce.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.process.Checkout;
import dev.payonce.rig.Installed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** What can be checked of the compose file, the Dockerfiles and the workflow with no Docker. */
class ContainerFilesTest {
    private static final Path ROOT = Checkout.root();

    @TempDir
    private Path folder;

    @Test
    void composePublishesPortsOnLoopbackOnly() throws IOException {
        assertThat(services().findParents("published"))
                .extracting(port -> port.path("host_ip").asString(""))
                .containsOnly("127.0.0.1");
    }

    @Test
    void composeGivesAWorkerNothingThatASecondCouldNotShare() throws IOException {
        assertThat(services().path("worker").propertyNames())
                .contains("build")
                .doesNotContain("ports", "container_name", "volumes");
    }

    @Test
    void composeBuildsTargetsThatExist() throws IOException {
        List<JsonNode> builds = services().findValues("build");

        assertThat(builds)
                .extracting(build -> build.path("target").asString())
                .containsExactlyInAnyOrder("migrate", "simulator", "api", "relay", "worker");
        assertThat(builds)
                .allSatisfy(build -> assertThat(
                                ROOT.resolve(build.path("dockerfile").asString()))
                        .content()
                        .contains(" AS " + build.path("target").asString() + "\n"));
    }

    @Test
    void dockerfilesShareOneBuildStage() throws IOException {
        assertThat(buildStage("Dockerfile.api")).isNotEmpty().isEqualTo(buildStage("Dockerfile.worker"));
    }

    @Test
    void workflowPassesActionlint() throws IOException {
        assertThat(output(Installed.program("actionlint"), ROOT.resolve(".github/workflows/test.yml")))
                .isEmpty();
    }

    private static List<String> buildStage(String dockerfile) throws IOException {
        return Files.readAllLines(ROOT.resolve(dockerfile)).stream()
                .dropWhile(line -> !line.startsWith("ARG "))
                .takeWhile(line -> !line.endsWith(" AS runtime"))
                .toList();
    }

    private JsonNode services() throws IOException {
        Path file = ROOT.resolve("localstack", "compose.yaml");
        return JsonMapper.shared()
                .readTree(output(Installed.program("docker-compose"), "--file", file, "config", "--format", "json"))
                .path("services");
    }

    private String output(Object... command) throws IOException {
        try (Terminal terminal = new Terminal(folder)) {
            return terminal.run(command);
        }
    }
}
