package dev.payonce.bench.neighbours;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A fixed number of connections to a port on loopback. Each is opened again when the server ends it. */
final class Connections implements AutoCloseable {
    private static final Duration PAUSE_TO_RECONNECT = Duration.ofMillis(250);

    /** Opens one connection and uses it, until it ends or the thread is interrupted. */
    interface Conversation {
        void run() throws IOException, InterruptedException;
    }

    private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();

    Connections(int count, Conversation conversation) {
        for (int i = 0; i < count; i++) {
            threads.execute(() -> repeat(conversation));
        }
    }

    private static void repeat(Conversation conversation) {
        try {
            while (true) {
                try {
                    conversation.run();
                } catch (IOException ended) {
                    // By the server, or by the interrupt that the sleep will see.
                }
                Thread.sleep(PAUSE_TO_RECONNECT);
            }
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        }
    }

    /** An interrupt closes the socket that a virtual thread waits on. */
    @Override
    public void close() {
        threads.shutdownNow();
        threads.close();
    }
}
