package dev.payonce.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.process.Checkout;
import dev.payonce.dev.process.Ports;
import dev.payonce.install.RunningDev;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Order;
import dev.payonce.rig.Slow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** {@code ./payonce dev}, as a developer meets it. */
@Slow
class DevTest {
    private static final Duration TIME_TO_START = Duration.ofMinutes(4);

    @TempDir
    private Path folder;

    private final int port = Ports.freeRange(RunningDev.PORTS);

    private final List<ProcessHandle> started = new ArrayList<>();

    private record Dev(Process process, Path output) {
        String said() {
            return read(output);
        }
    }

    @AfterEach
    void leaveNothingRunning() {
        started.forEach(process -> {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly();
        });
    }

    @Test
    void chargesThePrintedCurlAndKeepsDataAndUnfinishedWorkAcrossAKillAndAStop() throws Exception {
        Dev first = start();
        Matcher curl = Pattern.compile("curl (?:.*\\\\\n)*.*").matcher(first.said());
        assertThat(curl.find()).isTrue();
        Process pasted = new ProcessBuilder("bash", "-c", curl.group()).start();
        JsonNode charged = JsonMapper.shared().readTree(pasted.getInputStream());
        Client client =
                new Client(List.of(Ports.url(port)), stack().path("api_key").asString());
        client.awaitStatus(charged.path("id").asString(), "succeeded");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(data())))
                .isEqualTo("rwx------");
        assertRefused(launch(Map.of(), "--data", data().toString()), "Another dev is already running");
        assertRefused(launch(Map.of(), "--data", folder.resolve("other").toString()), "Port " + port + " is in use");

        ProcessHandle worker = process("worker");
        worker.destroyForcibly();
        Await.until("stack.json names a new worker", () -> pid("worker") != worker.pid());
        List<ProcessHandle> orphans = children(first);
        first.process().destroyForcibly().waitFor();
        Files.delete(data().resolve("stack.json"));

        Dev second = start("--workers", "0");
        assertThat(orphans).noneMatch(DevTest::isRunning);
        String unfinished = client.pay(Order.good());
        stop(second, "INT");

        Dev third = start();
        client.awaitStatus(unfinished, "succeeded");
        assertThat(new Gateway(URI.create(stack().path("gateway_url").asString())).ledger())
                .extracting(intent -> intent.path("payonce_id").asString() + " "
                        + intent.path("status").asString())
                .containsExactly(charged.path("id").asString() + " succeeded", unfinished + " succeeded");
        stop(third, "TERM");
    }

    @Test
    void refusesALiveStripeKey() throws Exception {
        assertRefused(
                launch(Map.of("PAYONCE_GATEWAY_KEY", "sk_live_x"), "--data", data().toString()), "live Stripe key");
    }

    @Test
    void refusesADatabaseThatHoldsOtherData() throws Exception {
        try (Postgres postgres = Postgres.start(Ports.free(), folder.resolve("theirs"), _ -> {})) {
            String url = postgres.database("theirs").ownerUrl();

            Dev dev = launch(Map.of(), "--data", data().toString(), "--database-url", url);

            assertThat(dev.process().waitFor()).isNotZero();
            assertThat(dev.said()).contains("holds data that dev did not create");
        }
    }

    private Dev start(String... options) throws IOException {
        Dev dev = launch(
                Map.of(),
                Stream.concat(Stream.of("--data", data().toString()), Stream.of(options))
                        .toArray(String[]::new));
        Await.until(
                "dev is ready",
                TIME_TO_START,
                () -> dev.said().contains("curl ") || !dev.process().isAlive());
        assertThat(data().resolve("stack.json")).as(dev.said()).exists();
        return dev;
    }

    private Dev launch(Map<String, String> environment, String... options) throws IOException {
        List<String> command = new ArrayList<>(
                List.of(Checkout.root().resolve("payonce").toString(), "dev", "--port", Integer.toString(port)));
        command.addAll(List.of(options));
        Path output = Files.createTempFile(folder, "dev", ".log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
        builder.environment().putAll(environment);
        Process process = builder.start();
        started.add(process.toHandle());
        return new Dev(process, output);
    }

    private void stop(Dev dev, String signal) throws Exception {
        List<ProcessHandle> children = children(dev);
        new ProcessBuilder("bash", "-c", "kill -" + signal + " " + dev.process().pid())
                .start()
                .waitFor();

        Await.until("dev has stopped", () -> !dev.process().isAlive());
        assertThat(children).isNotEmpty().noneMatch(DevTest::isRunning);
        assertThat(data().resolve("stack.json")).doesNotExist();
    }

    private List<ProcessHandle> children(Dev dev) {
        List<ProcessHandle> children = dev.process().descendants().toList();
        started.addAll(children);
        return children;
    }

    private static void assertRefused(Dev dev, String reason) throws InterruptedException {
        assertThat(dev.process().waitFor()).isNotZero();
        assertThat(dev.said().strip()).contains(reason).hasLineCount(1);
    }

    /** A process that has ended has no command, even while nobody has reaped it. */
    private static boolean isRunning(ProcessHandle process) {
        return process.isAlive() && process.info().command().isPresent();
    }

    private ProcessHandle process(String role) {
        return ProcessHandle.of(pid(role)).orElseThrow();
    }

    private long pid(String role) {
        return stack().path("processes")
                .valueStream()
                .filter(process -> process.path("role").asString().equals(role))
                .findFirst()
                .orElseThrow()
                .path("pid")
                .asLong();
    }

    private JsonNode stack() {
        return JsonMapper.shared().readTree(read(data().resolve("stack.json")));
    }

    private Path data() {
        return folder.resolve("dev data");
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
