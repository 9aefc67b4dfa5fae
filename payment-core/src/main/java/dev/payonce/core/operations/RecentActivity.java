package dev.payonce.core.operations;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jspecify.annotations.Nullable;

/**
 * Counts the last ten minutes in slices, from the payments' own rows. So the figures cover every process, and cost
 * nothing while no console is open. A slice is cached once it can no longer change.
 */
public final class RecentActivity {
    public static final Duration SLICE = Duration.ofSeconds(10);
    public static final int SLICES = 60;

    /** A row has the time at which its transaction began, and that commits or times out within this time. */
    private static final Duration COMMITS_WITHIN = Duration.ofSeconds(6);

    /** Slices that do not fit in this time are left for the next call. */
    private static final Duration BUDGET = Duration.ofMillis(80);

    private static final SqlFile<Slice> COUNT = SqlFile.load(RecentActivity.class, "activity.sql", Slice.class);

    /** The times to outcome are in seconds, and null if there was none. */
    public record Slice(
            Instant start,
            long accepted,
            long succeeded,
            long failed,
            @Nullable Double median,
            @Nullable Double p95) {}

    private final Database database;
    private final ConcurrentNavigableMap<Instant, Slice> cached = new ConcurrentSkipListMap<>();

    public RecentActivity(Database database) {
        this.database = database;
    }

    /** Newest first, from the slice that is now running. Under load, the first calls return only some slices. */
    public List<Slice> recent(Instant now) {
        long began = System.nanoTime();
        Instant running = Instant.ofEpochSecond(now.getEpochSecond() / SLICE.toSeconds() * SLICE.toSeconds());
        cached.headMap(running.minus(SLICE.multipliedBy(SLICES))).clear();
        List<Slice> slices = new ArrayList<>();
        boolean cachedMore = false;
        for (Instant start = running; slices.size() < SLICES; start = start.minus(SLICE)) {
            Slice slice = cached.get(start);
            if (slice == null) {
                if (cachedMore && System.nanoTime() - began > BUDGET.toNanos()) {
                    break;
                }
                slice = count(start);
                if (start.plus(SLICE).plus(COMMITS_WITHIN).isBefore(now)) {
                    cached.put(start, slice);
                    cachedMore = true;
                }
            }
            slices.add(slice);
        }
        return slices;
    }

    private Slice count(Instant start) {
        var count = COUNT.with("start", start).with("end", start.plus(SLICE));
        return database.statement(count::fetch).getFirst();
    }
}
