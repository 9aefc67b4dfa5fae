package dev.payonce.rig;

import dev.payonce.dev.parts.ElasticMq;
import dev.payonce.dev.parts.Queues;
import dev.payonce.dev.process.Ports;
import java.util.function.Consumer;

/** ElasticMQ in this JVM. It keeps its messages in memory, so a stop loses them as a kill would. */
final class InJvmSqs implements QueueServer {
    private final int port = Ports.free();
    private final Service server;
    private Queues queues;

    InJvmSqs(Consumer<String> log) {
        server = new InJvmService<AutoCloseable>(() -> ElasticMq.start(port)::stopAndWait, log);
    }

    @Override
    public synchronized Queues queues() {
        start();
        return queues;
    }

    @Override
    public synchronized void kill() {
        server.stop();
        queues = null;
    }

    @Override
    public synchronized void start() {
        if (queues == null) {
            server.launch();
            server.awaitReady();
            queues = Queues.create(Ports.url(port));
        }
    }

    @Override
    public void close() {
        kill();
    }
}
