package dev.payonce.rig;

import dev.payonce.dev.parts.Database;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.Ports;
import dev.payonce.rig.Http.Reply;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.apache.commons.io.file.PathUtils;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The whole system on loopback, with a proxy on every connection that can fail. */
public final class Rig implements AutoCloseable {
    public static final Duration TIME_TO_FINISH = Duration.ofMinutes(2);

    static final String DATABASE = "payonce";

    public enum Role {
        API,
        RELAY,
        WORKER
    }

    private final String adminPassword = UUID.randomUUID().toString();
    private final Host host;
    private final Path folder;
    private volatile MergedLog log;
    private boolean closed;
    private final @Nullable Service simulator;
    private final Gateway gateway;
    private volatile DatabaseServer postgres;
    private final @Nullable PgBouncer pooler;
    private final Database database;
    private final QueueServer sqs;
    private final SqsProxy sqsProxy;
    private final Queue<Sql> idleSessions = new ConcurrentLinkedQueue<>();
    private final Map<Role, List<Node>> nodes = Map.of(
            Role.API, new CopyOnWriteArrayList<>(),
            Role.RELAY, new CopyOnWriteArrayList<>(),
            Role.WORKER, new CopyOnWriteArrayList<>());

    /** Starts everything but the services. What the programs print goes to the log file. */
    public Rig(Path logFile) {
        this(logFile, Parts.chosen());
    }

    public Rig(Path logFile, Parts parts) {
        this(logFile, parts, Host.PROCESSES, null);
    }

    /** Given another rig's gateway, it is a second deployment on the same account. */
    public Rig(Path logFile, Parts parts, Host host, @Nullable Gateway shared) {
        this.host = host;
        try {
            folder = Files.createTempDirectory("payonce-rig-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        log = new MergedLog(logFile);
        int gatewayPort = Ports.free();
        simulator = shared == null ? host.simulator(gatewayPort, log("gateway")) : null;
        gateway = shared == null ? new Gateway(Ports.url(gatewayPort)) : shared;
        postgres = parts.databaseInContainer()
                ? new PostgresContainer(log("postgres"))
                : host.postgres(folder, log("postgres"));
        database = postgres.database(DATABASE);
        // A copy of a template is a new incarnation, but an empty one has nothing to check against the gateway.
        execute("update lane set checked_incarnation = incarnation() where name = 'payments'");
        pooler = parts.pooled() ? new PgBouncer(database, folder, log("pgbouncer")) : null;
        sqs = parts.queuesInContainer() ? new LocalStackContainer(log("sqs")) : host.sqs(log("sqs"));
        sqsProxy = new SqsProxy(sqs.queues().endpoint());
        if (simulator != null) {
            simulator.awaitReady();
        }
        System.out.println(
                parts.describe(String.valueOf(column("show server_version").getFirst())));
    }

    /** Starts one more instance of a service, and does not wait for it. */
    public Node add(Role role) {
        return add(role, Map.of());
    }

    public Node add(Role role, Map<String, String> variables) {
        String name = role.name().toLowerCase(Locale.ROOT) + "-" + (nodes(role).size() + 1);
        PostgresProxy proxy = new PostgresProxy(() -> pooler == null ? postgres.port() : pooler.port());
        String url = database.via(proxy.port()).serviceUrl() + (pooler == null ? "" : PgBouncer.URL_PARAMETERS);
        Queues queues = sqs.queues().via(sqsProxy.url());
        int port = Ports.free();
        int adminPort = Ports.free();
        Node node = new Node(
                new Node.Wiring(name, role, port, adminPort, proxy),
                host,
                () -> (switch (role) {
                            case API ->
                                Programs.api(url, port, adminPort, adminPassword)
                                        .env("PAYONCE_GATEWAY_WEBHOOK_SECRET", Gateway.WEBHOOK_SECRET);
                            case RELAY -> Programs.relay(url, adminPort, queues);
                            case WORKER -> Programs.worker(url, adminPort, queues, gateway.url());
                        })
                        .env(variables),
                log(name));
        nodes(role).add(node);
        return node;
    }

    /** Stops a service for good. */
    public void remove(Node node) {
        node.stop();
        node.database().close();
        nodes.values().forEach(list -> list.remove(node));
    }

    public List<Node> nodes(Role role) {
        return Objects.requireNonNull(nodes.get(role));
    }

    public List<Node> nodes() {
        List<Node> all = new ArrayList<>();
        for (Role role : Role.values()) {
            all.addAll(nodes(role));
        }
        return all;
    }

    /** Ends every fault, and returns once every service is ready. */
    public void heal() {
        gateway.heal();
        sqsProxy.heal();
        postgres.start();
        sqs.start();
        for (Node node : nodes()) {
            node.database().heal();
            node.service().launch();
        }
        nodes().forEach(node -> node.service().awaitReady());
    }

    /** A client of a new account. */
    public Client newClient() {
        return client(admin().createAccount("test"));
    }

    public Client client(String apiKey) {
        return new Client(nodes(Role.API).stream().map(Node::url).toList(), apiKey);
    }

    public Reply admin(String method, String path, @Nullable Object body) {
        return admin().send(method, path, body);
    }

    public Api admin() {
        return Api.admin(nodes(Role.API).getFirst().adminUrl(), adminPassword);
    }

    /** Logs in. */
    public Api console() {
        return Api.console(nodes(Role.API).getFirst().adminUrl(), adminPassword);
    }

    /** Copies the database's files. The services may lose it for a moment. */
    public void backUp() {
        execute("checkpoint");
        postgres.backUp();
    }

    /** Puts the copy in the database's place, and tells nobody. */
    public void restore() {
        postgres.restore();
    }

    /** Kills the database's server, and leads the services' address to another one with the same passwords. */
    public void switchTo(DatabaseServer other) {
        if (pooler != null) {
            throw new IllegalStateException("PgBouncer would keep the old server's port.");
        }
        postgres.kill();
        postgres.close();
        postgres = other;
    }

    /** Runs a reconciliation up to now, and returns it with all its findings once it has finished. */
    public JsonNode reconcile(Instant from, boolean repair) {
        Map<String, Object> request = Map.of(
                "from", from.toString(), "to", Instant.now().plusSeconds(1).toString(), "repair", repair);
        // A pool may still hold connections to a database that has restarted.
        Await.until(
                "the database answers",
                () -> admin("GET", "/admin/v1/gateway", null).isSuccess());
        String path = "/admin/v1/reconciliations/"
                + admin("POST", "/admin/v1/reconciliations", request).ok().text("id");
        Await.until(
                "the reconciliation has finished",
                Duration.ofMinutes(3),
                () -> admin("GET", path, null).ok().text("status").equals("finished"));
        JsonNode run = admin("GET", path, null).json();
        for (JsonNode page = run; !page.path("next_cursor").isNull(); ) {
            page = admin("GET", path + "?cursor=" + page.path("next_cursor").asString(), null)
                    .ok()
                    .json();
            run.withArrayProperty("findings").addAll(page.withArrayProperty("findings"));
        }
        return run;
    }

    /** Runs a statement as the database's owner. */
    public void execute(String statement, Object... values) {
        column(statement, values);
    }

    /** The same, and returns the first column of its rows as text. Sessions are reused, since tests poll with it. */
    public List<@Nullable String> column(String statement, Object... values) {
        Sql sql = idleSessions.poll();
        if (sql == null || !sql.isOpen()) {
            sql = sql();
        }
        try {
            return sql.run(statement, values);
        } finally {
            idleSessions.add(sql);
        }
    }

    /** A new session, which the caller closes. */
    public Sql sql() {
        return new Sql(database().ownerUrl());
    }

    /** The answer to a query for one number. */
    public long count(String query, Object... values) {
        return Long.parseLong(String.valueOf(column(query, values).getFirst()));
    }

    /** Stands for the time that backoffs and status checks would wait. */
    public void endWaits() {
        execute("update outbox set due_at = now() where state = 'waiting'");
    }

    public long outboxSize() {
        return count("select count(*) from outbox");
    }

    /** Returns how long it took. */
    public Duration awaitNoWork() {
        return Await.until("the outbox is empty", TIME_TO_FINISH, () -> outboxSize() == 0);
    }

    /** How many messages a queue holds, in flight or not. */
    public int depth(String queueUrl) {
        var attributes = sqs.queues()
                .call("GetQueueAttributes", Map.of("QueueUrl", queueUrl, "AttributeNames", List.of("All")))
                .path("Attributes");
        return attributes.path("ApproximateNumberOfMessages").asInt()
                + attributes.path("ApproximateNumberOfMessagesNotVisible").asInt();
    }

    public void purge(String queueUrl) {
        sqs.queues().call("PurgeQueue", Map.of("QueueUrl", queueUrl));
    }

    public String adminPassword() {
        return adminPassword;
    }

    public Gateway gateway() {
        return gateway;
    }

    public DatabaseServer postgres() {
        return postgres;
    }

    public Database database() {
        return database.via(postgres.port());
    }

    public QueueServer sqs() {
        return sqs;
    }

    public SqsProxy sqsProxy() {
        return sqsProxy;
    }

    /** Writes lines to the log under this name. */
    public Consumer<String> log(String name) {
        return line -> log.of(name).accept(line);
    }

    /** Goes on in another log file. */
    void logTo(Path logFile) {
        try (MergedLog _ = log) {
            log = new MergedLog(logFile);
        }
    }

    Host host() {
        return host;
    }

    @Override
    public synchronized void close() throws IOException {
        if (closed) {
            return;
        }
        closed = true;
        Parallel.forEach(nodes(), node -> {
            node.service().discard();
            node.database().close();
        });
        idleSessions.forEach(Sql::close);
        if (simulator != null) {
            simulator.discard();
        }
        sqsProxy.close();
        sqs.close();
        if (pooler != null) {
            pooler.close();
        }
        postgres.close();
        log.close();
        PathUtils.deleteDirectory(folder);
    }
}
