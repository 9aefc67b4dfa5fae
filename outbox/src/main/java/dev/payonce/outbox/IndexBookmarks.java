package dev.payonce.outbox;

import static java.util.Objects.requireNonNull;

import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.LaneName;
import dev.payonce.schema.generated.enums.OutboxState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Remembers where a lane's live rows begin in its indexes. Each finished row leaves dead entries before them, and while
 * anybody has an old snapshot open, such as a dump, PostgreSQL must check every one of those again on every scan.
 *
 * <p>A scan starts at the bookmarks, and at the rows that have come due since the last scan. That misses a row which
 * committed long after its time, so now and then a full scan starts at the very beginning. One thread uses this class.
 */
final class IndexBookmarks {
    /** A row bears the time at which its transaction began. One that commits later than this waits for a full scan. */
    private static final Duration COMMIT_DELAY = Duration.ofMillis(250);

    /** Between the bounds below, full scans take one part in this many of the relay's time. */
    private static final int PAUSE_PER_FULL_SCAN = 50;

    private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(10);

    private static final Map<LaneName, SqlFile<Row>> SCAN =
            Lane.load("scan.sql", Row.class, Map.of("COMMIT_DELAY", COMMIT_DELAY));

    static final ArrayColumns<Row> FLOWS = new ArrayColumns<Row>()
            .and("priority", Row::priority)
            .and("flow", Row::flow)
            .and("since", Row::since);

    /**
     * The bookmark of the waiting rows of one priority and flow, or of all queued or all leased rows. Only the last two
     * carry the time from which the next scan reads arrivals, and the lane's rate.
     *
     * @param since no live row of these is due before this
     * @param due whether one of them should be published now
     */
    record Row(
            OutboxState state,
            @Nullable Integer priority,
            @Nullable Integer flow,
            Instant since,
            boolean due,
            @Nullable Instant arrivalsSince,
            @Nullable Double rate) {}

    record Scan(List<Row> flows, Row queued, Row leased) {}

    private final Database database;
    private final SqlFile<Row> statement;
    private @Nullable Scan last;
    private long nextFullScanNanos;
    private long lastFullScanTookNanos;

    IndexBookmarks(Database database, LaneName lane) {
        this.database = database;
        this.statement = requireNonNull(SCAN.get(lane));
    }

    Scan scan() {
        last = last == null || System.nanoTime() - nextFullScanNanos >= 0 ? fullScan() : scanFrom(last);
        return last;
    }

    private Scan fullScan() {
        long start = System.nanoTime();
        try {
            return scanFrom(null);
        } finally {
            // The quicker of two, so that one slow scan does not put off the next for long.
            long took = System.nanoTime() - start;
            long pause = PAUSE_PER_FULL_SCAN * Math.min(took, lastFullScanTookNanos);
            nextFullScanNanos = start + took + Math.clamp(pause, MIN_PAUSE.toNanos(), MAX_PAUSE.toNanos());
            lastFullScanTookNanos = took;
        }
    }

    private Scan scanFrom(@Nullable Scan earlier) {
        Instant arrivalsSince = earlier == null ? null : earlier.queued().arrivalsSince();
        Instant queuedSince = earlier == null ? Instant.EPOCH : earlier.queued().since();
        Instant leasedSince = earlier == null ? Instant.EPOCH : earlier.leased().since();
        List<Row> rows = database.statement(statement
                .with(FLOWS, earlier == null ? List.of() : earlier.flows())
                .with("full_scan", earlier == null)
                .with("arrivals_since", arrivalsSince)
                .with("queued_since", queuedSince)
                .with("leased_since", leasedSince)::fetch);
        Function<OutboxState, List<Row>> inState =
                state -> rows.stream().filter(row -> row.state() == state).toList();
        return new Scan(
                inState.apply(OutboxState.waiting),
                inState.apply(OutboxState.queued).getFirst(),
                inState.apply(OutboxState.leased).getFirst());
    }
}
