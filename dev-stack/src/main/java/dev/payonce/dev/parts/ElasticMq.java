package dev.payonce.dev.parts;

import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import java.util.Map;
import org.elasticmq.NodeAddress;
import org.elasticmq.StrictSQSLimits$;
import org.elasticmq.rest.sqs.SQSRestServer;
import org.elasticmq.rest.sqs.SQSRestServerBuilder;

/** The main class of {@link SqsServer}'s process. Its argument is the port. */
public final class ElasticMq {
    /** Spare threads and a fine timer cost the services more than they gain here. */
    public static final Map<String, String> PROPERTIES = Map.of(
            "pekko.actor.default-dispatcher.fork-join-executor.parallelism-min", "2",
            "pekko.actor.default-dispatcher.fork-join-executor.parallelism-max", "2",
            "pekko.actor.internal-dispatcher.fork-join-executor.parallelism-min", "2",
            "pekko.actor.internal-dispatcher.fork-join-executor.parallelism-max", "2",
            "pekko.scheduler.tick-duration", "50ms",
            "pekko.http.server.max-connections", "4096",
            "pekko.loglevel", "ERROR",
            "pekko.stdout-loglevel", "ERROR",
            "pekko.coordinated-shutdown.run-by-jvm-shutdown-hook", "off");

    private ElasticMq() {}

    static void main(String[] args) {
        // The actors' threads would keep the process alive after a failure to bind.
        Thread.currentThread().setUncaughtExceptionHandler((_, failure) -> {
            System.err.println(failure);
            System.exit(1);
        });
        PROPERTIES.forEach(System::setProperty);
        start(Integer.parseInt(args[0]));
    }

    /** Starts it in this JVM, which should have {@link #PROPERTIES} among its system properties. */
    public static SQSRestServer start(int port) {
        SQSRestServer server = SQSRestServerBuilder.withInterface(Ports.HOST)
                .withPort(port)
                .withServerAddress(new NodeAddress("http", Ports.HOST, port, ""))
                .withAWSRegion(Program.REGION)
                .withSQSLimits(StrictSQSLimits$.MODULE$)
                .start();
        server.waitUntilStarted();
        return server;
    }
}
