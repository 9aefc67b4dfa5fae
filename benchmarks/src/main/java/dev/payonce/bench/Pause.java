package dev.payonce.bench;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/** Sleeps, in a program where nothing interrupts. */
final class Pause {
    private Pause() {}

    static void of(Duration time) {
        until(System.nanoTime() + time.toNanos());
    }

    static void until(long nanoTime) {
        while (nanoTime - System.nanoTime() > 0) {
            LockSupport.parkNanos(nanoTime - System.nanoTime());
        }
    }
}
