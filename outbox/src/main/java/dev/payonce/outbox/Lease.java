package dev.payonce.outbox;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/**
 * A worker's right to an outbox row for a limited time. Each of its writes is fenced: it takes effect only while the
 * row still has this token.
 *
 * @param failures the tries in a row that went wrong before this one
 */
public record Lease(long id, long token, int failures) {
    /** By then a row has been tried for several seconds, which a lost answer or a restart does not explain. */
    public static final int KEEPS_FAILING_FROM = 5;

    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
    private static final Duration MAX_BACKOFF = Duration.ofMinutes(10);
    private static final int MAX_DOUBLINGS = 12;

    /**
     * How long to wait after this try failed. It doubles at first and then grows by a second each time, so the wait
     * after a long failure is a small part of it: about a minute after an hour.
     */
    public Duration backoff() {
        long doubled = FIRST_BACKOFF.toMillis() << Math.min(failures, MAX_DOUBLINGS);
        long millis = Math.min(Math.min(doubled, (failures + 1L) * 1000), MAX_BACKOFF.toMillis());
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
}
