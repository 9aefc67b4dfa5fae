package dev.payonce.bench.neighbours;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.HdrHistogram.ConcurrentHistogram;
import org.HdrHistogram.Histogram;

/** What the bystander noticed in one period. Any thread may add to it. */
final class Experience {
    private static final int SIGNIFICANT_DIGITS = 3;

    enum Delay {
        CHECKOUT,
        FEED,
        BULK,
        WEBHOOK
    }

    enum Trouble {
        /** A 503. */
        UNAVAILABLE,
        /** Any other refusal, or no answer. */
        OTHER_ERRORS,
        /** A wait for an outcome that was answered with 202 before its time was up. */
        EARLY_ANSWERS
    }

    private final Map<Delay, Histogram> nanos = new ConcurrentHashMap<>();
    private final Map<Trouble, Integer> troubles = new ConcurrentHashMap<>();

    void add(Delay delay, long tookNanos) {
        nanos.computeIfAbsent(delay, _ -> new ConcurrentHistogram(SIGNIFICANT_DIGITS))
                .recordValue(Math.max(0, tookNanos));
    }

    void add(Trouble trouble) {
        troubles.merge(trouble, 1, Integer::sum);
    }

    /** Not a number if there was none, as there is no webhook when every payment is refused. */
    double p99Millis(Delay delay) {
        Histogram histogram = nanos.get(delay);
        return histogram == null ? Double.NaN : histogram.getValueAtPercentile(99) / 1e6;
    }

    int count(Trouble trouble) {
        return troubles.getOrDefault(trouble, 0);
    }

    boolean hadTrouble() {
        return !troubles.isEmpty();
    }
}
