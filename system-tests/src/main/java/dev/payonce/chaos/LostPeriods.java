package dev.payonce.chaos;

import dev.payonce.rig.Await;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Knows which requests a restore may have undone. A lost period runs from the start of a backup to the end of its
 * restore. Periods are numbered, and the lost ones are odd.
 */
final class LostPeriods {
    private final AtomicInteger period = new AtomicInteger();

    int period() {
        return period.get();
    }

    /** Runs a backup, the time after it and its restore. Never two at once. */
    void lose(Runnable backUpAndRestore) {
        period.incrementAndGet();
        try {
            backUpAndRestore.run();
        } finally {
            period.incrementAndGet();
        }
    }

    /** Whether any of the time from then until now is lost, or will be. */
    boolean lostSince(int earlier) {
        return isLost(earlier) || period() != earlier;
    }

    /** Waits until no backup is about to be put back, and returns the period then. */
    int awaitRestore() {
        Await.until("the restore has ended", Duration.ofMinutes(5), () -> !isLost(period()));
        return period();
    }

    private static boolean isLost(int period) {
        return period % 2 == 1;
    }
}
