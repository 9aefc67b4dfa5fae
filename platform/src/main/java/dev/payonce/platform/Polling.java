package dev.payonce.platform;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits briefly for what another process does. */
public final class Polling {
    private static final Duration MIN_PAUSE = Duration.ofMillis(50);

    private Polling() {}

    /** Reads until the value is the one wanted, the time is up or the thread is interrupted. Returns the last value. */
    public static <T> T until(Duration timeout, Supplier<T> read, Predicate<T> wanted) {
        long start = System.nanoTime();
        T value = read.get();
        try {
            while (!wanted.test(value) && System.nanoTime() - start < timeout.toNanos()) {
                // Half the time waited so far, so that many long waits do not keep the database busy.
                long waited = System.nanoTime() - start;
                long pause = Math.max(MIN_PAUSE.toNanos(), Math.min(waited / 2, timeout.toNanos() - waited));
                Thread.sleep(Duration.ofNanos(pause));
                value = read.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return value;
    }
}
