package dev.payonce.platform;

import java.time.Duration;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Waits briefly for what another process does. */
public final class Polling {
    private static final Duration INTERVAL = Duration.ofMillis(50);

    private Polling() {}

    /** Reads until the value is the one wanted, the time is up or the thread is interrupted. Returns the last value. */
    public static <T> T until(Duration timeout, Supplier<T> read, Predicate<T> wanted) {
        long start = System.nanoTime();
        T value = read.get();
        try {
            while (!wanted.test(value) && System.nanoTime() - start < timeout.toNanos()) {
                Thread.sleep(INTERVAL);
                value = read.get();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return value;
    }
}
