package dev.payonce.rig;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A program in this JVM. It starts on a thread of its own, and every thread that it starts writes to the program's log. */
final class InJvmService<T extends AutoCloseable> implements Service {
    private static final int MINUTES_TO_START = 3;

    private final Callable<T> program;
    private final Consumer<String> log;
    private CompletableFuture<T> started;

    InJvmService(Callable<T> program, Consumer<String> log) {
        this.program = program;
        this.log = log;
        launch();
    }

    @Override
    public synchronized void launch() {
        if (started != null && !started.isCompletedExceptionally()) {
            return;
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        started = result.orTimeout(MINUTES_TO_START, TimeUnit.MINUTES);
        Thread.ofPlatform().daemon().start(() -> {
            InJvmLogs.sendTo(log);
            try {
                result.complete(program.call());
            } catch (Exception | LinkageError e) {
                result.completeExceptionally(e);
            }
        });
    }

    /** Waits until it has started. */
    synchronized T running() {
        return started.join();
    }

    @Override
    public void awaitReady() {
        running();
    }

    @Override
    public synchronized void stop() {
        if (started == null) {
            return;
        }
        try (T _ = started.exceptionally(_ -> null).join()) {
            started = null;
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void discard() {
        stop();
    }
}
