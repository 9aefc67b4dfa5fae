package dev.payonce.outbox;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.util.Map;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Slows the whole fleet's calls to the gateway, by what the workers have seen of it. The relay applies the rate. */
public record RateLimiter(Database database) {
    /** The requests a second that a row of {@code lane} allows now. 1e9 stands for no limit. */
    public static final Field<Double> ALLOWED_RATE = DSL.field("allowed_rate(lane.*)", Double.class);

    // Requests a second. Slowing down starts from the second figure if the rate is higher or has no limit.
    private static final SqlFile<Void> REPORT = SqlFile.load(
            RateLimiter.class, "report-gateway.sql", Void.class, Map.of("SLOWEST", 4, "FASTEST_WHEN_SLOWED", 4000));

    /**
     * What one worker has seen since its last report.
     *
     * @param extra the requests beyond those that the rows' tokens paid for
     * @param share the part of the current rate that seems safe
     * @param down null if the worker cannot tell
     */
    public record Report(
            int extra,
            double share,
            @Nullable Boolean down,
            @Nullable String error) {}

    public void report(Report seen) {
        database.statement(REPORT.with("extra", seen.extra())
                .with("share", seen.share())
                .with("down", seen.down())
                .with("error", seen.error())::execute);
    }
}
