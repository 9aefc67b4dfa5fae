package dev.payonce.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.payonce.audit.Auditor;
import dev.payonce.dev.parts.Programs;
import dev.payonce.rig.Await;
import dev.payonce.rig.Client;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.Host;
import dev.payonce.rig.InJvmHost;
import dev.payonce.rig.InJvmLogs;
import dev.payonce.rig.Node;
import dev.payonce.rig.Passes;
import dev.payonce.rig.Receiver;
import dev.payonce.rig.Rig;
import dev.payonce.rig.Rig.Role;
import dev.payonce.rig.RigPool;
import dev.payonce.rig.WithoutLoops;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInfo;
import tools.jackson.databind.JsonNode;

/**
 * A test on a rig that its class has to itself. Its two APIs, relay and worker run in this JVM unless the test makes one a
 * process. Each test has an account of its own, and ends by healing the rig and auditing. The programs' output is in
 * {@code target/logs/CLASS.log}, which must end up with no secret in it.
 */
public abstract class SystemTest {
    protected static final String TEST_CARD_NUMBER = "4242424242424242";

    private static final Pattern ANY_KEY = Pattern.compile("payonce_[0-9a-f]{64}|sk_test_|whsec_|pi_\\w+_secret_");
    private static final Map<Class<?>, Rig> RIGS = new ConcurrentHashMap<>();

    private static final String FULL_SPEED =
            "update lane set rate = 0, paused = false, bulk_paused = false, down = false, slowed_at = null, last_error = null";

    /** A test's endpoints end with it. */
    private static final String END_WEBHOOKS =
            "with ended as (update endpoint set secret = null) delete from outbox where kind = 'webhook'";

    protected final Rig rig = RIGS.get(getClass());
    protected final Gateway gateway = rig.gateway();
    protected final Node api = rig.nodes(Role.API).getFirst();
    protected final Node relay = rig.nodes(Role.RELAY).getFirst();
    protected final Node worker = rig.nodes(Role.WORKER).getFirst();
    protected final Passes passes = new Passes(rig, relay, worker);
    protected Client client;
    private final List<Node> usualNodes = rig.nodes();
    private final List<Client> clients = new ArrayList<>();
    private Auditor auditor;
    private String name;

    @BeforeAll
    static void borrowRig(TestInfo test) {
        Class<?> type = test.getTestClass().orElseThrow();
        Host host = type.isAnnotationPresent(WithoutLoops.class) ? InJvmHost.WITHOUT_LOOPS : InJvmHost.WITH_LOOPS;
        RIGS.put(type, RigPool.borrow(host, logOf(type)));
    }

    @AfterAll
    static void giveBackRig(TestInfo test) {
        Class<?> type = test.getTestClass().orElseThrow();
        Rig rig = RIGS.remove(type);
        if (rig != null) {
            RigPool.giveBack(rig);
            assertNoSecretIn(logged(type), rig);
        }
    }

    @BeforeEach
    void open(TestInfo test) {
        name = test.getTestMethod().orElseThrow().getName();
        rig.log("TEST").accept(name + " " + test.getDisplayName());
        InJvmLogs.sendTo(rig.log("test"));
        usualNodes.forEach(node -> node.runWith(Map.of()));
        rig.heal();
        rig.purge(rig.sqs().queues().paymentsDead());
        rig.execute(FULL_SPEED);
        client = newClient();
        auditor = new Auditor(gateway, rig::outboxSize);
    }

    @AfterEach
    void healAndAudit() {
        try {
            rig.heal();
            rig.execute(FULL_SPEED);
            rig.execute(END_WEBHOOKS);
            if (getClass().isAnnotationPresent(WithoutLoops.class)) {
                passes.repeatUntil("the outbox is empty", () -> rig.outboxSize() == 0);
            }
            Auditor.Verdict verdict = auditor.audit(clients, Rig.TIME_TO_FINISH);
            assertThat(verdict.violations())
                    .withFailMessage(verdict.explanation())
                    .isEmpty();
        } finally {
            rig.nodes().stream().filter(node -> !usualNodes.contains(node)).forEach(rig::remove);
            // So that one failure does not fail every later test.
            rig.execute("delete from outbox");
        }
    }

    /** For a test that breaks a promise from outside. The final audit then covers only what follows. */
    protected Auditor.Verdict auditSoFar() {
        Auditor.Verdict verdict = auditor.audit(clients, Rig.TIME_TO_FINISH);
        clients.clear();
        auditor = new Auditor(gateway, rig::outboxSize);
        return verdict;
    }

    /** A client of another account, which the audit covers too. */
    protected Client newClient() {
        clients.add(rig.newClient());
        return clients.getLast();
    }

    protected static <T> CompletableFuture<T> inBackground(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, Thread::startVirtualThread);
    }

    /** The member of a JSON object at a path such as {@code failure/code}, as text. */
    protected static String text(JsonNode object, String path) {
        return object.at("/" + path).asString("");
    }

    protected static List<String> texts(List<JsonNode> objects, String path) {
        return objects.stream().map(object -> text(object, path)).toList();
    }

    /** Waits until no work is left, and checks that the client's payments are that many successes. */
    protected Duration awaitAllSucceeded(int count) {
        Duration took = rig.awaitNoWork();
        assertThat(client.list("/v1/payments"))
                .hasSize(count)
                .allSatisfy(
                        payment -> assertThat(payment.path("status").asString()).isEqualTo("succeeded"));
        return took;
    }

    /** Prints a measurement. Tests do not assert on time. */
    protected void report(String what, Duration took) {
        System.out.printf("%s: %s after %.1f s%n", name, what, took.toMillis() / 1000.0);
    }

    /** All that the rig's programs have printed, but not the tests' names, whose parameters may be card numbers. */
    protected List<String> logged() {
        return logged(getClass());
    }

    /** The gateway's state, as the admin API shows it. */
    protected JsonNode gatewayStatus() {
        return rig.admin("GET", "/admin/v1/gateway", null).ok().json();
    }

    protected Duration awaitGatewayState(String state) {
        return Await.until(
                "the gateway is " + state, () -> text(gatewayStatus(), "state").equals(state));
    }

    protected static void assertNoSecretIn(List<String> log, Rig rig) {
        String basic = Programs.ADMIN_USER + ":" + rig.adminPassword();
        List<String> secrets = List.of(
                TEST_CARD_NUMBER,
                Receiver.SECRET.substring("whsec_".length()),
                rig.adminPassword(),
                Base64.getEncoder().encodeToString(basic.getBytes(UTF_8)),
                URI.create(rig.database().serviceUrl()).getUserInfo().replaceFirst(".*:", ""));
        assertThat(log)
                .filteredOn(
                        line -> ANY_KEY.matcher(line).find() || secrets.stream().anyMatch(line::contains))
                .isEmpty();
    }

    private static List<String> logged(Class<?> type) {
        try {
            return new String(Files.readAllBytes(logOf(type)), UTF_8)
                    .lines()
                    .filter(line -> !line.matches("\\S+ TEST .*"))
                    .toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path logOf(Class<?> type) {
        return Path.of("target", "logs", type.getSimpleName() + ".log");
    }
}
