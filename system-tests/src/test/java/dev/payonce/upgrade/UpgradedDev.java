package dev.payonce.upgrade;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.Checkout;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import dev.payonce.install.RunningDev;
import dev.payonce.openapi.RawHttp;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Http;
import dev.payonce.rig.Http.Reply;
import dev.payonce.rig.Sql;
import java.io.IOException;
import java.io.PrintStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Today's {@code ./payonce dev} on an existing folder. It starts with no relay and no worker, so that nothing changes
 * while a test reads. The processes' output is in {@code target/upgrade.log}.
 */
final class UpgradedDev implements AutoCloseable {
    private final PrintStream log;
    private final Path folder;
    private final List<Child> children = new ArrayList<>();
    private JsonNode stack;

    UpgradedDev(Path folder) throws IOException {
        this.folder = folder;
        log = new PrintStream(Path.of("target", "upgrade.log").toFile(), UTF_8);
    }

    void start() {
        Path stackFile = folder.resolve("stack.json");
        List<String> command = List.of(
                Checkout.root().resolve("payonce").toString(),
                "dev",
                "--port=" + Ports.freeRange(RunningDev.PORTS),
                "--data=" + folder,
                "--relays=0",
                "--workers=0");
        Map<String, String> environment =
                Map.of("JAVA_HOME", System.getProperty("java.home"), "HOME", System.getProperty("user.home"));
        children.add(new Child(
                new Child.Launch("dev", command, environment, () -> Files.exists(stackFile), "TERM"), log::println));
        children.getFirst().awaitReady();
        stack = JsonMapper.shared().readTree(stackFile);
    }

    void startRelayAndWorker() throws IOException {
        URI owner = url("database_url");
        String password = Files.readString(folder.resolve("postgres/service-password"));
        String database = owner.toString().replace(owner.getUserInfo(), Postgres.SERVICE_ROLE + ":" + password);
        Queues queues = Queues.create(url("sqs_url"));
        for (Program program : List.of(
                Programs.relay(database, Ports.free(), queues),
                Programs.worker(database, Ports.free(), queues, url("gateway_url")))) {
            children.add(program.jvmOptions(Program.QUICK_JIT).start(log::println));
        }
        children.forEach(Child::awaitReady);
    }

    Client client() {
        return new Client(List.of(url("api_url")), text("api_key"));
    }

    Gateway gateway() {
        return new Gateway(url("gateway_url"));
    }

    Sql sql() {
        return new Sql(text("database_url"));
    }

    /** Reads from the client API or the admin API, as the path says. */
    JsonNode get(String path) {
        return path.startsWith("/admin/") ? admin("GET", path, null).ok().json() : client().get(path);
    }

    Reply admin(String method, String path, @Nullable Object body) {
        String login = text("admin_user") + ":" + text("admin_password");
        return Http.send(
                method,
                url("admin_url").resolve(path),
                body,
                Map.of("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8))),
                Http.PATIENT);
    }

    /** Over a socket, since the JDK's client sends no header in UTF-8. */
    Reply post(String path, @Nullable String key, String body) throws IOException {
        Map<String, String> headers = new HashMap<>(Map.of("Authorization", "Bearer " + text("api_key")));
        if (key != null) {
            headers.put("Idempotency-Key", key);
        }
        return RawHttp.post(url("api_url").resolve(path), headers, body);
    }

    @Override
    public void close() {
        children.reversed().forEach(Child::kill);
        log.close();
    }

    private String text(String name) {
        return stack.required(name).asString();
    }

    private URI url(String name) {
        return URI.create(text(name));
    }
}
