package dev.payonce.dev.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** A running child process, which can be stopped, killed, frozen and started again. */
public final class Child implements AutoCloseable {
    private static final Duration READY_LIMIT = Duration.ofMinutes(3);
    private static final Duration LAST_OUTPUT_LIMIT = Duration.ofSeconds(2);
    private static final int LINES_KEPT = 40;
    // No other variable is inherited: AWS credentials and profiles, proxies, and Spring's and the JVM's settings.
    private static final Set<String> INHERITED = Set.of("PATH", "LANG", "LC_ALL", "LC_CTYPE", "TZ", "TMPDIR");

    /** {@code command} is asked for before each start, and {@code onExit} is told of each end. */
    public record Launch(
            String name,
            Supplier<List<String>> command,
            Map<String, String> environment,
            BooleanSupplier isReady,
            String stopSignal,
            ExitListener onExit) {
        public Launch(
                String name,
                List<String> command,
                Map<String, String> environment,
                BooleanSupplier isReady,
                String stopSignal) {
            this(name, () -> command, environment, isReady, stopSignal, (_, _) -> {});
        }
    }

    public interface ExitListener {
        void exited(boolean wasReady, int status);
    }

    private record Run(Process process, CompletableFuture<Void> exited, CompletableFuture<Void> outputEnded) {}

    private final Launch launch;
    private final Consumer<String> output;
    private final Deque<String> lastLines = new ArrayDeque<>();
    private volatile Run run;
    private volatile boolean wasReady;

    public Child(Launch launch, Consumer<String> output) {
        this.launch = launch;
        this.output = output;
        this.run = spawn();
    }

    /** Makes this JVM kill its descendants when it exits or is signalled. Call it once, from main. */
    public static void killAllOnExit() {
        Runtime.getRuntime()
                .addShutdownHook(new Thread(
                        () -> ProcessHandle.current().children().toList().forEach(Processes::kill)));
    }

    /** Starts it again, with the same ports and settings, unless it is running. Does not wait for readiness. */
    public synchronized Child start() {
        if (!isAlive()) {
            run.exited().join();
            wasReady = false;
            run = spawn();
        }
        return this;
    }

    /** Waits until it is ready. If it exits first or takes too long, throws with its last lines. */
    public Child awaitReady() {
        if (!Processes.await(READY_LIMIT, () -> !isAlive() || launch.isReady().getAsBoolean())) {
            throw failure("was not ready within " + READY_LIMIT.toSeconds() + " s");
        }
        if (!isAlive()) {
            throw failure("exited with status " + awaitExit() + " before it was ready");
        }
        wasReady = true;
        return this;
    }

    /** Waits for it to end, and returns its exit status. */
    public int awaitExit() {
        Run current = run;
        current.exited().join();
        Processes.await(LAST_OUTPUT_LIMIT, current.outputEnded()::isDone);
        return current.process().exitValue();
    }

    public long pid() {
        return handle().pid();
    }

    public ProcessHandle handle() {
        return run.process().toHandle();
    }

    public boolean isAlive() {
        return run.process().isAlive();
    }

    /** Asks it to stop, kills it after 30 s, and returns once it is gone. */
    public void stop() {
        Processes.stop(handle(), launch.stopSignal());
        awaitExit();
    }

    /** {@code kill -9} of it and its descendants. Returns once they are gone. */
    public void kill() {
        Processes.kill(handle());
        awaitExit();
    }

    public void freeze() {
        Processes.signal(handle(), "STOP");
    }

    public void thaw() {
        Processes.signal(handle(), "CONT");
    }

    @Override
    public void close() {
        stop();
    }

    public StackException failure(String what) {
        synchronized (lastLines) {
            return new StackException(
                    launch.name() + " " + what + ".\nIts last lines were:\n" + String.join("\n", lastLines));
        }
    }

    private Run spawn() {
        ProcessBuilder builder = new ProcessBuilder(launch.command().get()).redirectErrorStream(true);
        builder.environment().keySet().retainAll(INHERITED);
        builder.environment().putAll(launch.environment());
        try {
            Process process = builder.start();
            return new Run(
                    process,
                    process.onExit().thenAccept(ended -> launch.onExit().exited(wasReady, ended.exitValue())),
                    CompletableFuture.runAsync(
                            () -> forwardOutput(process),
                            Thread.ofPlatform().daemon().name(launch.name())::start));
        } catch (IOException e) {
            throw new StackException("Could not start " + launch.name() + ": " + e.getMessage(), e);
        }
    }

    private void forwardOutput(Process process) {
        BufferedReader reader = process.inputReader(UTF_8);
        reader.lines().forEach(line -> {
            synchronized (lastLines) {
                if (lastLines.size() == LINES_KEPT) {
                    lastLines.removeFirst();
                }
                lastLines.addLast(line);
            }
            output.accept(line);
        });
    }
}
