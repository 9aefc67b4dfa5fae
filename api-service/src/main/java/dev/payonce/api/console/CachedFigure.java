package dev.payonce.api.console;

import dev.payonce.platform.ErrorText;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A figure whose cost grows with the backlog. A page gets it fresh if it comes quickly, and otherwise the last one, so
 * the console answers when it is needed most and its viewers add little to the load.
 */
final class CachedFigure<T> {
    private static final Logger log = LoggerFactory.getLogger(CachedFigure.class);
    private static final Duration MAX_WAIT = Duration.ofMillis(40);

    /** After a slow read it pauses this many times as long, so it uses a tenth of one connection at most. */
    private static final int PAUSE_FACTOR = 9;

    /** Anything older would mislead somebody who has only now opened the page. */
    private static final Duration MAX_AGE = Duration.ofMinutes(1);

    private final String what;
    private final Supplier<T> source;
    private CompletableFuture<?> reading = CompletableFuture.completedFuture(null);
    private long pauseUntilNanos = System.nanoTime();
    private long readAtNanos;
    private @Nullable T latest;

    CachedFigure(String what, Supplier<T> source) {
        this.what = what;
        this.source = source;
    }

    private synchronized CompletableFuture<?> refresh() {
        if (reading.isDone() && System.nanoTime() - pauseUntilNanos >= 0) {
            reading = CompletableFuture.runAsync(this::read, Thread::startVirtualThread);
        }
        return reading;
    }

    /** Empty until a first read has ended. */
    Optional<T> get() {
        refresh()
                .copy()
                .completeOnTimeout(null, MAX_WAIT.toMillis(), TimeUnit.MILLISECONDS)
                .join();
        synchronized (this) {
            return Optional.ofNullable(latest).filter(_ -> System.nanoTime() - readAtNanos < MAX_AGE.toNanos());
        }
    }

    private void read() {
        long start = System.nanoTime();
        T value = null;
        try {
            value = source.get();
        } catch (RuntimeException e) {
            log.warn("Could not count {}: {}", what, ErrorText.of(e));
        }
        synchronized (this) {
            latest = value;
            readAtNanos = System.nanoTime();
            long took = readAtNanos - start;
            pauseUntilNanos = readAtNanos + (took > MAX_WAIT.toNanos() ? PAUSE_FACTOR * took : 0);
        }
    }
}
