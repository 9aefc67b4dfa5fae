package dev.payonce.bench.systems;

import java.time.Duration;

/**
 * How much is measured.
 *
 * @param scale what the length of each round is a multiple of
 * @param stored the payments in the large history
 * @param hold how long the snapshot stays open
 * @param outage how long the disk stays full, or the database away
 */
public record Sizes(
        int rounds, Duration warmup, Duration scale, int stored, Duration hold, Duration soak, Duration outage) {
    /** With fewer, some pages of a history would not be full. */
    public static final int MIN_STORED = 20_000;
}
