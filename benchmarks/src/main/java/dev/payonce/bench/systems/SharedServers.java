package dev.payonce.bench.systems;

import dev.payonce.bench.host.BenchException;
import dev.payonce.bench.host.Machine;
import dev.payonce.bench.host.RunFiles;
import dev.payonce.bench.load.ChargeAudit;
import dev.payonce.dev.parts.Database;
import dev.payonce.dev.parts.Postgres;
import dev.payonce.dev.parts.Programs;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.parts.SqsServer;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import dev.payonce.rig.Gateway;
import dev.payonce.rig.MergedLog;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;

/** What all systems share: PostgreSQL, SQS and the gateway. It ends every process, however the run ends. */
public final class SharedServers implements AutoCloseable {

    /** The simulator keeps a long run's whole ledger, and its collector must not pause for long. */
    private static final String[] SIMULATOR_HEAP = {"-Xms4g", "-Xmx4g", "-Xmn64m"};

    private final MergedLog log = new MergedLog(RunFiles.LOG);
    private final Path folder = Files.createTempDirectory(RunFiles.FOLDER, "postgres-");
    private final List<Child> children = new CopyOnWriteArrayList<>();
    private final Gateway gateway;
    private final Child simulator;
    private final SqsServer sqs;
    private final Postgres postgres;
    private final ChargeAudit audit;

    private final Network network;
    private final URI sqsUrl;

    public SharedServers(Network network, List<String> postgresSettings) throws IOException {
        this.network = network;
        Child.killAllOnExit();
        Runtime.getRuntime().addShutdownHook(new Thread(this::close));
        int port = Ports.free();
        gateway = new Gateway(Ports.url(port));
        audit = new ChargeAudit(gateway);
        simulator = start("simulator", Programs.simulator(port).jvmOptions(SIMULATOR_HEAP));
        postgres = Postgres.start(
                Ports.free(),
                folder,
                log("postgres"),
                Stream.concat(Stream.of("max_connections=400"), postgresSettings.stream())
                        .toArray(String[]::new));
        children.add(postgres.child());
        sqs = new SqsServer(Ports.free(), log("sqs"));
        children.add(sqs.child());
        sqsUrl = network == Network.AWS ? DelayProxy.start(sqs.url().getPort(), Network.SQS_CALL) : sqs.url();
        simulator.awaitReady();
        gateway.latency((int) network.gatewayCall().toMillis());
    }

    public Child start(String name, Program program) {
        Child child = program.start(log(name));
        children.add(child);
        return child;
    }

    public void end(Child child) {
        children.remove(child);
        child.stop();
    }

    Postgres postgres() {
        return postgres;
    }

    Database database(String name) {
        return postgres.database(name);
    }

    Queues queues(String name) {
        return Queues.create(sqs.url(), name).via(sqsUrl);
    }

    public Network network() {
        return network;
    }

    public Gateway gateway() {
        return gateway;
    }

    public ChargeAudit audit() {
        return audit;
    }

    void addCpu(Map<String, Duration> cpu) {
        cpu.put("postgres", Machine.cpuWithChildren(postgres.child().handle()));
        cpu.put("sqs", Machine.cpu(sqs.child().handle()));
        cpu.put("simulator", Machine.cpu(simulator.handle()));
        cpu.put("generator", Machine.cpu(ProcessHandle.current()));
    }

    void requireAllAlive() {
        if (!children.stream().allMatch(Child::isAlive)) {
            throw BenchException.logged("A process has ended");
        }
    }

    Consumer<String> log(String name) {
        return log.of(name);
    }

    // After Ctrl-C both the main thread and the shutdown hook come here.
    @Override
    public synchronized void close() {
        children.reversed().forEach(Child::kill);
        FileSystemUtils.deleteRecursively(folder.toFile());
    }
}
