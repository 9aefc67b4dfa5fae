package dev.payonce.outbox;

import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** A worker's hold on an outbox row. Its writes count only while the row still has this attempt number. */
public record Lease(long id, int attempt) {
    private static final Duration FIRST_BACKOFF = Duration.ofMillis(250);
    private static final Duration MAX_BACKOFF = Duration.ofMinutes(10);
    private static final int MAX_DOUBLINGS = 12;

    public Lease {
        if (attempt < 1) {
            throw new IllegalArgumentException("A lease comes from a claim, which counts from 1.");
        }
    }

    /**
     * How long to wait after this attempt failed. It doubles at first and then grows by a second each time, so the
     * wait after an outage is a small part of the outage: about a minute after an hour.
     */
    public Duration backoff() {
        long doubled = FIRST_BACKOFF.toMillis() << Math.min(attempt - 1, MAX_DOUBLINGS);
        long millis = Math.min(Math.min(doubled, attempt * 1000L), MAX_BACKOFF.toMillis());
        return Duration.ofMillis(ThreadLocalRandom.current().nextLong(millis / 2, millis + 1));
    }
}
