package dev.payonce.install;

import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.dev.Accounts;
import dev.payonce.dev.parts.Database;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.Checkout;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import dev.payonce.install.Terminal.Job;
import dev.payonce.rig.Client;
import dev.payonce.rig.Http;
import dev.payonce.rig.Slow;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** The two ways to get Payonce, each by a user who is not root, in a path with a space. */
@Slow
class PackageTest {
    private static final int STOPPED_BY_SIGTERM = 143;

    @TempDir
    private Path folder;

    @Test
    void packageRunsDevAndEveryProductionProgram() throws Exception {
        try (Terminal terminal = new Terminal(folder)) {
            Path place = Files.createDirectory(folder.resolve("my programs"));
            terminal.run(Checkout.root().resolve("payonce"), "package", "the archive.tar.gz");
            terminal.dropRoot();
            terminal.run("tar", "-x", "-f", "the archive.tar.gz", "-C", place);
            Path launcher = place.resolve("payonce", "payonce");

            assertChargesInDevAndInProduction(terminal, launcher, Map.of());

            Job refused = terminal.start(Map.of(), launcher, "test");
            assertThat(refused.awaitExit()).isNotZero();
            assertThat(refused.said()).contains("needs a checkout");
        }
    }

    /** It clones what is committed. */
    @Test
    @EnabledIfSystemProperty(named = "clone", matches = "true", disabledReason = "It builds anew: give -Dclone.")
    void cloneRunsDevAndEveryProductionProgram() throws Exception {
        try (Terminal terminal = new Terminal(folder)) {
            Path clone = folder.resolve("my sources").resolve("payonce");
            Path repository = folder.resolve("repository");
            terminal.run("git", "clone", Checkout.root().toUri(), clone);
            terminal.run("cp", "-R", System.getProperty("localRepository"), repository);
            terminal.dropRoot();

            assertChargesInDevAndInProduction(
                    terminal, clone.resolve("payonce"), Map.of("MAVEN_OPTS", "-Dmaven.repo.local=" + repository));
        }
    }

    private void assertChargesInDevAndInProduction(Terminal terminal, Path launcher, Map<String, String> variables)
            throws IOException, SQLException {
        RunningDev dev = RunningDev.start(terminal, variables, launcher, folder.resolve("dev data"));
        dev.assertCharges();

        // On dev's servers, but with a database and queues that dev's services do not know.
        Database database = createDatabase(dev);
        int port = Ports.free();
        Map<String, Object> settings = productionSettings(dev, database, port);
        settings.putAll(variables);
        assertThat(terminal.run(settings, launcher, "migrate")).contains("The schema is at version");
        Map<Integer, Job> services = new HashMap<>();
        for (String service : List.of("api", "relay", "worker")) {
            int adminPort = Ports.free();
            settings.put("PAYONCE_ADMIN_PORT", adminPort);
            services.put(adminPort, terminal.start(settings, launcher, service));
        }
        services.forEach((adminPort, job) -> job.await("the service is ready", () -> isReady(adminPort)));
        String key = Accounts.newKey();
        Accounts.ensure(database, "Shop", key);
        dev.assertCharges(new Client(List.of(Ports.url(port)), key));

        for (Job service : services.values()) {
            assertThat(service.process().info().command().orElseThrow()).endsWith("/java");
            service.process().destroy();
        }
        assertThat(services.values()).extracting(Job::awaitExit).containsOnly(STOPPED_BY_SIGTERM);
    }

    private static Database createDatabase(RunningDev dev) throws SQLException {
        String url = dev.text("database_url");
        try (Connection connection = new Database(url, url).connect();
                Statement statement = connection.createStatement()) {
            statement.execute("create database production");
        }
        String created = url.replaceFirst("[^/]+$", "production");
        return new Database(created, created);
    }

    private static Map<String, Object> productionSettings(RunningDev dev, Database database, int port) {
        Queues queues = Queues.create(dev.url("sqs_url"), "production");
        Map<String, Object> settings = new HashMap<>();
        settings.put("PAYONCE_DATABASE_URL", database.ownerUrl());
        settings.put("PAYONCE_PORT", port);
        settings.put("PAYONCE_ADMIN_USER", Programs.ADMIN_USER);
        settings.put("PAYONCE_ADMIN_PASSWORD", dev.text("admin_password"));
        settings.put("PAYONCE_SQS_ENDPOINT", queues.endpoint());
        settings.put("PAYONCE_PAYMENTS_QUEUE_URL", queues.payments());
        settings.put("PAYONCE_WEBHOOKS_QUEUE_URL", queues.webhooks());
        settings.put("PAYONCE_GATEWAY_URL", dev.url("gateway_url"));
        settings.put("PAYONCE_GATEWAY_KEY", Programs.GATEWAY_KEY);
        settings.put("AWS_REGION", Program.REGION);
        settings.put("AWS_ACCESS_KEY_ID", Program.DUMMY_KEY);
        settings.put("AWS_SECRET_ACCESS_KEY", Program.DUMMY_KEY);
        settings.put("AWS_EC2_METADATA_DISABLED", true);
        settings.put("JDK_JAVA_OPTIONS", Program.QUICK_JIT);
        return settings;
    }

    private static boolean isReady(int adminPort) {
        try {
            return Http.get(Ports.url(adminPort).resolve("/actuator/health/readiness"))
                    .isSuccess();
        } catch (UncheckedIOException notYet) {
            return false;
        }
    }
}
