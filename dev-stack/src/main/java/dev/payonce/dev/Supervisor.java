package dev.payonce.dev;

import static java.util.Comparator.comparing;

import dev.payonce.dev.process.Child;
import dev.payonce.dev.process.Processes;
import dev.payonce.dev.process.StackException;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Keeps processes running, and stops them in order. */
final class Supervisor {
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
    private static final Duration MAX_BACKOFF = Duration.ofSeconds(8);

    /**
     * One supervised process.
     *
     * @param metricsUrl null unless it is one of our services
     */
    record Part(String role, String name, @Nullable URI metricsUrl, Child child) {
        boolean isService() {
            return metricsUrl != null;
        }
    }

    private final List<Part> parts = new CopyOnWriteArrayList<>();
    private final Consumer<List<Part>> onNewProcess;
    // A start takes the read lock and stop() the write lock, so no process starts that stop() would miss.
    private final ReadWriteLock starts = new ReentrantReadWriteLock();
    private volatile boolean stopping;

    Supervisor(Consumer<List<Part>> onNewProcess) {
        this.onNewProcess = onNewProcess;
    }

    /** Starts a process and waits until it is ready. From then on it is restarted. */
    void keepRunning(String role, String name, @Nullable URI metricsUrl, Function<Consumer<String>, Child> start) {
        Part part = unlessStopping(() -> {
            Part started = new Part(role, name, metricsUrl, start.apply(Log.of(name)));
            parts.add(started);
            return started;
        });
        part.child().awaitReady();
        Thread.ofVirtual().start(() -> watch(part));
    }

    List<Part> parts() {
        return parts.stream().sorted(comparing(Part::name)).toList();
    }

    boolean isStopping() {
        return stopping;
    }

    /** The services go first: they need the database, the queue and the gateway to finish what they have begun. */
    void stop() {
        stopping = true;
        starts.writeLock().lock();
        try {
            stopAll(parts.stream().filter(Part::isService).toList());
            stopAll(parts.stream().filter(part -> !part.isService()).toList());
        } finally {
            starts.writeLock().unlock();
        }
    }

    private void watch(Part part) {
        Child child = part.child();
        Duration backoff = FIRST_BACKOFF;
        while (true) {
            int status = child.awaitExit();
            // A signal to the whole process group can reach a child just before it reaches us.
            if (Processes.await(backoff, this::isStopping)) {
                return;
            }
            Log.say("%s exited with status %d; restarting it.".formatted(part.name(), status));
            try {
                unlessStopping(child::start).awaitReady();
                Log.say(part.name() + " is ready again.");
                backoff = FIRST_BACKOFF;
            } catch (StackException e) {
                if (stopping) {
                    return;
                }
                Log.say(e.sentence());
                child.kill();
                backoff = Duration.ofMillis(Math.min(2 * backoff.toMillis(), MAX_BACKOFF.toMillis()));
            }
        }
    }

    private <T> T unlessStopping(Supplier<T> start) {
        starts.readLock().lock();
        try {
            if (stopping) {
                throw new StackException("The stack is stopping.");
            }
            T started = start.get();
            synchronized (parts) {
                onNewProcess.accept(parts());
            }
            return started;
        } finally {
            starts.readLock().unlock();
        }
    }

    private static void stopAll(List<Part> parts) {
        try (var threads = Executors.newVirtualThreadPerTaskExecutor()) {
            parts.forEach(part -> threads.execute(part.child()::stop));
        }
    }
}
