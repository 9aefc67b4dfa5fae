package dev.payonce.outbox;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import dev.payonce.outbox.Scan.Flow;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.LaneName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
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

    /** And they read at most a thousand flows a second. */
    private static final Duration PAUSE_PER_FLOW = Duration.ofMillis(1);

    private static final Duration MIN_PAUSE = Duration.ofSeconds(1);
    private static final Duration MAX_PAUSE = Duration.ofSeconds(10);

    /** An ordinary scan reads no more flows of a priority than one publish could serve, however many are waiting. */
    private static final int MIN_FLOWS = 16;

    private static final int MAX_FLOWS = 250;

    private static final Map<LaneName, SqlFile<Row>> SCAN = Lane.load(
            "scan.sql",
            Row.class,
            Map.of("COMMIT_DELAY", COMMIT_DELAY, "ENDPOINT_KEEPS_FAILING_FROM", Lane.ENDPOINT_KEEPS_FAILING_FROM));

    private static final ArrayColumns<Bookmark> BOOKMARKS = new ArrayColumns<Bookmark>()
            .and("priority", each -> each.key().priority())
            .and("flow", each -> each.key().flow())
            .and("since", Bookmark::since);

    private record Row(Scan.Status lane, @Nullable Flow flow) {}

    private record Key(int priority, int flow) {}

    private record Bookmark(Key key, Instant since) {}

    private final Database database;
    private final SqlFile<Row> statement;
    private final Map<Key, Bookmark> bookmarks = new HashMap<>();
    private Scan.@Nullable Status last;
    private long nextFullScanNanos;
    private long lastFullScanTookNanos;

    IndexBookmarks(Database database, LaneName lane) {
        this.database = database;
        this.statement = requireNonNull(SCAN.get(lane));
    }

    Scan scan() {
        return last == null || System.nanoTime() - nextFullScanNanos >= 0 ? fullScan() : scanFrom(last);
    }

    private Scan fullScan() {
        long start = System.nanoTime();
        try {
            return scanFrom(null);
        } finally {
            // The quicker of two, so that one slow scan does not put off the next for long.
            long took = System.nanoTime() - start;
            long pause = PAUSE_PER_FULL_SCAN * Math.min(took, lastFullScanTookNanos);
            pause = Math.max(pause, bookmarks.size() * PAUSE_PER_FLOW.toNanos());
            nextFullScanNanos = start + took + Math.clamp(pause, MIN_PAUSE.toNanos(), MAX_PAUSE.toNanos());
            lastFullScanTookNanos = took;
        }
    }

    private Scan scanFrom(Scan.@Nullable Status earlier) {
        List<Bookmark> chosen = earlier == null ? List.of() : choose(earlier);
        List<Row> rows = database.statement(statement
                .with(BOOKMARKS, chosen)
                .with("full_scan", earlier == null)
                .with("arrivals_since", earlier == null ? null : earlier.now().minus(COMMIT_DELAY))
                .with("queued_since", earlier == null ? Instant.EPOCH : earlier.queuedSince())
                .with("leased_since", earlier == null ? Instant.EPOCH : earlier.leasedSince())::fetch);
        if (earlier == null) {
            bookmarks.clear();
        }
        chosen.forEach(each -> bookmarks.remove(each.key()));
        last = rows.getFirst().lane();
        return new Scan(
                last,
                rows.stream()
                        .map(Row::flow)
                        .filter(Objects::nonNull)
                        .map(this::remember)
                        .toList());
    }

    /** Flows without a backlog first, and otherwise by chance. */
    private List<Bookmark> choose(Scan.Status lane) {
        int most = Math.clamp(Math.round(lane.rate() * Lane.SECONDS_OF_TOKENS), MIN_FLOWS, MAX_FLOWS);
        List<Bookmark> all = new ArrayList<>(bookmarks.values());
        Collections.shuffle(all);
        all.sort(Comparator.comparing(each -> lane.isBacklog(each.since())));
        return all.stream().collect(groupingBy(each -> each.key().priority())).values().stream()
                .flatMap(ofPriority -> ofPriority.stream().limit(most))
                .toList();
    }

    /** A flow that was not chosen, and was found by its new rows, still begins at its bookmark. */
    private Flow remember(Flow seen) {
        if (seen.since() == null) {
            return seen;
        }
        Key key = new Key(seen.priority(), seen.flow());
        Bookmark first = bookmarks.merge(
                key,
                new Bookmark(key, seen.since()),
                (old, found) -> old.since().isBefore(found.since()) ? old : found);
        return new Flow(
                seen.priority(), seen.flow(), seen.account(), seen.background(), seen.inFlight(), first.since());
    }
}
