package dev.payonce.platform.telemetry;

import dev.payonce.platform.ErrorText;
import dev.payonce.platform.PeriodicTask;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gauges that are read from a server in the background, so that a scrape waits for nothing and adds no load. */
public final class CachedGauges implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(CachedGauges.class);
    private static final Duration PAUSE = Duration.ofSeconds(10);

    public record Series(String name, Tags tags) {
        /** Tags come as name, value, name, value. */
        public static Series of(String name, String... tags) {
            return new Series(name, Tags.of(tags));
        }
    }

    private final String server;
    private final Supplier<Map<Series, Double>> source;
    private final MeterRegistry meters;
    private final Set<Series> registered = new HashSet<>();
    private final PeriodicTask reader;
    private volatile Map<Series, Double> latest = Map.of();

    /** @param server its label in {@code payonce_reachable} */
    public CachedGauges(String server, Supplier<Map<Series, Double>> source, MeterRegistry meters) {
        this.server = server;
        this.source = source;
        this.meters = meters;
        this.reader = new PeriodicTask("show gauges", Duration.ZERO, PAUSE, () -> show(read()));
    }

    private Map<Series, Double> read() {
        Series reachable = Series.of("payonce.reachable", "server", server);
        try {
            Map<Series, Double> values = new HashMap<>(source.get());
            values.put(reachable, 1.0);
            return Map.copyOf(values);
        } catch (RuntimeException e) {
            log.warn("Could not read the gauges of the {}: {}", server, ErrorText.of(e));
            return Map.of(reachable, 0.0);
        }
    }

    /** A gauge that was not read is NaN. A stale value would look current, and could win a max over all processes. */
    private void show(Map<Series, Double> values) {
        latest = values;
        for (Series series : values.keySet()) {
            if (registered.add(series)) {
                Gauge.builder(series.name(), () -> latest.getOrDefault(series, Double.NaN))
                        .tags(series.tags())
                        .register(meters);
            }
        }
    }

    @Override
    public void close() {
        reader.close();
    }
}
