package dev.payonce.core.operations;

import static java.util.stream.Collectors.toMap;

import dev.payonce.core.refunds.RefundStore;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.platform.telemetry.CachedGauges.Series;
import java.util.Map;

/** The gauges that only the database knows. Only the counts of due rows and open findings cost more as those grow. */
public record DatabaseMetrics(Database database) {
    private static final SqlFile<Gauge> GAUGES = SqlFile.load(
            DatabaseMetrics.class,
            "gauges.sql",
            Gauge.class,
            Outbox.SQL_CONSTANTS,
            Map.of("QUIET_TIME", RefundStore.QUIET_TIME));

    @SuppressWarnings("ArrayRecordComponent") // The tags are only passed on.
    record Gauge(String name, String[] tags, double value) {}

    public Map<Series, Double> read() {
        return database.statement(GAUGES.call()::fetch).stream()
                .collect(toMap(gauge -> Series.of(gauge.name(), gauge.tags()), Gauge::value));
    }
}
