package dev.payonce.rig;

import dev.payonce.dev.parts.ElasticMq;
import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Program;
import dev.payonce.platform.startup.ServiceLauncher;
import dev.payonce.rig.Rig.Role;
import dev.payonce.simulator.GatewaySimulator;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs the services as Spring contexts in this JVM, beside the simulator and ElasticMQ. They still talk over HTTP and
 * JDBC. The classes are loaded and compiled once, so a stack starts in a fraction of the time that processes take.
 */
public enum InJvmHost implements Host {
    WITH_LOOPS,
    WITHOUT_LOOPS;

    /** What {@link Program} gives a process as variables: no AWS client may find real credentials, or look for any. */
    private static final Map<String, String> AWS_PROPERTIES = Map.of(
            "aws.region",
            Program.REGION,
            "aws.accessKeyId",
            Program.DUMMY_KEY,
            "aws.secretAccessKey",
            Program.DUMMY_KEY,
            "aws.disableEc2Metadata",
            "true",
            "aws.configFile",
            "/dev/null",
            "aws.sharedCredentialsFile",
            "/dev/null");

    static {
        AWS_PROPERTIES.forEach(System::setProperty);
        ElasticMq.PROPERTIES.forEach(System::setProperty);
        ServiceLauncher.prepareJvm();
        InJvmLogs.install();
        Child.killAllOnExit();
    }

    @Override
    public Service service(Role role, Program program, Consumer<String> log) {
        return SpringService.launch(role, program.environment(), this == WITH_LOOPS, log);
    }

    @Override
    public Service simulator(int port, Consumer<String> log) {
        return new InJvmService<>(() -> GatewaySimulator.start(port), log);
    }

    @Override
    public QueueServer sqs(Consumer<String> log) {
        return new InJvmSqs(log);
    }

    @Override
    public DatabaseServer postgres(Path folder, Consumer<String> log) {
        return DatabaseTemplate.startCopy(folder, log);
    }
}
