package dev.payonce.rig;

import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import dev.payonce.rig.ProcessHost.ChildService;
import dev.payonce.rig.Rig.Role;
import java.net.URI;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One API, relay or worker, with its own proxy to the database. It keeps its ports through every restart. */
public final class Node {
    /**
     * Variables that halve a process's outbox lease, for a test that waits for its end. On busy cores a live worker
     * would lose a much shorter one.
     */
    public static final Map<String, String> SHORT_LEASE = Map.of("JAVA_TOOL_OPTIONS", "-Dpayonce.lease=PT5S");

    /** @param port an API's client port */
    record Wiring(String name, Role role, int port, int adminPort, PostgresProxy database) {}

    private record Setup(Host host, Map<String, String> extraVariables) {}

    private final Wiring wiring;
    private final Host usualHost;
    private final Supplier<Program> program;
    private final Consumer<String> log;
    private Setup setup;
    private volatile Service service;

    Node(Wiring wiring, Host host, Supplier<Program> program, Consumer<String> log) {
        this.wiring = wiring;
        this.usualHost = host;
        this.program = program;
        this.log = log;
        this.setup = new Setup(host, Map.of());
        this.service = host.service(wiring.role(), program.get(), log);
    }

    public Service service() {
        return service;
    }

    /** To kill or freeze it. */
    public Child process() {
        if (service instanceof ChildService(Child child)) {
            return child;
        }
        throw new IllegalStateException(this + " runs in this JVM. Call runAsProcess first.");
    }

    public PostgresProxy database() {
        return wiring.database();
    }

    /** An API's client port. */
    public URI url() {
        return Ports.url(wiring.port());
    }

    public URI adminUrl() {
        return Ports.url(wiring.adminPort());
    }

    /** Starts it unless it is running, and returns once it is ready. */
    public void start() {
        service.launch();
        service.awaitReady();
    }

    /** Lets it finish its work, and returns once it has stopped. */
    public void stop() {
        service.stop();
    }

    /** Runs it on the rig's host with these extra variables, which may take a restart. Does not wait for it. */
    public Node runWith(Map<String, String> variables) {
        return runOn(usualHost, variables);
    }

    /** The same in a process of its own, whatever the rig's host is. */
    public Node runAsProcess(Map<String, String> variables) {
        return runOn(Host.PROCESSES, variables);
    }

    synchronized Node runOn(Host host, Map<String, String> variables) {
        Setup wanted = new Setup(host, variables);
        if (wanted.equals(setup)) {
            service.launch();
        } else {
            service.stop();
            setup = wanted;
            service = host.service(wiring.role(), program.get().env(variables), log);
        }
        return this;
    }

    /** The sum of the series whose name and labels start so. */
    public double metric(String prefix) {
        return Http.get(Programs.metricsUrl(wiring.adminPort()))
                .ok()
                .body()
                .lines()
                .filter(line -> line.startsWith(prefix))
                .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .sum();
    }

    @Override
    public String toString() {
        return wiring.name();
    }
}
