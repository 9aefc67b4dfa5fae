package dev.payonce.platform;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Repeats a pass on a thread of its own. A pass that fails is logged, and the next one runs all the same. */
public final class PeriodicTask implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(PeriodicTask.class);

    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(Thread.ofVirtual().factory());
    private final Runnable guarded;

    /** @param what describes the pass in the warning "Could not ..." */
    public PeriodicTask(String what, Duration pause, Runnable pass) {
        this(what, pause, pause, pass);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task catches its own failures.
    public PeriodicTask(String what, Duration firstPause, Duration pause, Runnable pass) {
        guarded = () -> {
            try {
                pass.run();
            } catch (RuntimeException e) {
                log.warn("Could not {}: {}", what, ErrorText.of(e));
            }
        };
        timer.scheduleWithFixedDelay(guarded, firstPause.toMillis(), pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Runs an extra pass on the task's thread, and waits for it. */
    public void runNow() {
        CompletableFuture.runAsync(guarded, timer).join();
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
