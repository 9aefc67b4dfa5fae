package dev.payonce.dev.parts;

import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Ports;
import dev.payonce.dev.process.Program;
import java.net.URI;
import java.util.function.Consumer;

/** ElasticMQ in a process of its own. It keeps nothing on disk, so a restart loses every message. */
public final class SqsServer implements AutoCloseable {
    private final Child child;
    private final Queues queues;

    /** Starts it, and returns once the queues exist. */
    public SqsServer(int port, Consumer<String> output) {
        child = program(port).start(output);
        try {
            child.awaitReady();
            queues = Queues.create(Ports.url(port));
        } catch (RuntimeException e) {
            child.kill();
            throw e;
        }
    }

    /** The bare server, with no queues. */
    public static Program program(int port) {
        return new Program("dev-stack")
                .mainClass(ElasticMq.class.getName())
                .jvmOptions(
                        "-Xmx256m",
                        // On two cores the optimizing compiler costs the services more than it gains here.
                        Program.QUICK_JIT,
                        "-Dslf4j.internal.verbosity=ERROR",
                        "--sun-misc-unsafe-memory-access=allow")
                .args(Integer.toString(port))
                .readyAt(Ports.url(port).resolve("/health"));
    }

    public URI url() {
        return queues.endpoint();
    }

    public Queues queues() {
        return queues;
    }

    /** The process, for its pid or to freeze it. */
    public Child child() {
        return child;
    }

    public void kill() {
        child.kill();
    }

    /** Starts it again, and returns once the queues exist at their old URLs. */
    public void start() {
        child.start().awaitReady();
        Queues.create(url());
    }

    @Override
    public void close() {
        child.kill();
    }
}
