package dev.payonce.rig;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Waits for a condition. Deadlines are generous: they catch what never happens, and measure nothing. */
public final class Await {
    private static final Duration DEADLINE = Duration.ofSeconds(90);
    private static final Duration MAX_PAUSE = Duration.ofMillis(200);

    private Await() {}

    /** Returns how long it took. */
    public static Duration until(String what, BooleanSupplier condition) {
        return until(what, DEADLINE, condition);
    }

    public static Duration until(String what, Duration deadline, BooleanSupplier condition) {
        long start = System.nanoTime();
        while (!condition.getAsBoolean()) {
            Duration waited = Duration.ofNanos(System.nanoTime() - start);
            if (waited.compareTo(deadline) > 0) {
                throw new AssertionError("Waited " + deadline.toSeconds() + " s in vain until " + what + ".");
            }
            pause(Duration.ofMillis(Math.clamp(waited.toMillis() / 10, 5, MAX_PAUSE.toMillis())));
        }
        return Duration.ofNanos(System.nanoTime() - start);
    }

    /** For the length of a fault or a client's backoff, never in place of a condition. */
    public static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Sleeps until {@link System#nanoTime} reaches this value, and returns the value. */
    public static long pauseUntil(long nanoTime) {
        while (nanoTime - System.nanoTime() > 0) {
            LockSupport.parkNanos(nanoTime - System.nanoTime());
        }
        return nanoTime;
    }
}
