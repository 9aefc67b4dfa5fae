package dev.payonce.core.operations;

import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentNavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The last minutes in slices, counted from the payments themselves: the figures cover the whole fleet, and cost nothing
 * while nobody looks. A slice is remembered once it can no longer change.
 */
public final class RecentActivity {
    public static final Duration SLICE = Duration.ofSeconds(10);
    public static final int SLICES = 60;

    /** A row bears the time at which its transaction began, and has committed or timed out within this. */
    private static final Duration SETTLES_IN = Duration.ofSeconds(6);

    /** Slices that do not fit in this time are left for the next look. */
    private static final Duration BUDGET = Duration.ofMillis(80);

    // A schedule and a manual capture are the client's time and not ours.
    private static final String COUNT = """
            with outcomes as (
                select true as succeeded, manual, succeeded_at - greatest(payment.created_at, scheduled_at) as took
                from account, lateral (
                    select manual, succeeded_at, created_at, scheduled_at from payment
                    where account_seq = account.seq and succeeded_at >= {0} and succeeded_at < {1} offset 0) payment
                union all
                select false, manual, occurred_at - greatest(created_at, scheduled_at)
                from event, lateral (select manual, created_at, scheduled_at from payment where seq = subject limit 1) payment
                where type = 'payment.failed' and occurred_at >= {0} and occurred_at < {1})
            select {0} as start,
                (select count(*) from account, unnest(enum_range(null::payment_status)) wanted, lateral (
                    select from payment
                    where account_seq = account.seq and status = wanted and created_at >= {0} and created_at < {1}
                    offset 0) payment) as accepted,
                count(*) filter (where succeeded) as succeeded,
                count(*) filter (where not succeeded) as failed,
                extract(epoch from percentile_disc(0.5) within group (order by took) filter (where timed)) as median,
                extract(epoch from percentile_disc(0.95) within group (order by took) filter (where timed)) as p95
            from (select *, not manual and took >= interval '0' as timed from outcomes) outcomes
            """;

    /** The times to outcome are in seconds, and null if there was none. */
    public record Slice(
            Instant start,
            long accepted,
            long succeeded,
            long failed,
            @Nullable Double median,
            @Nullable Double p95) {}

    private final Database database;
    private final ConcurrentNavigableMap<Instant, Slice> settled = new ConcurrentSkipListMap<>();

    public RecentActivity(Database database) {
        this.database = database;
    }

    /** Newest first, from the slice that is now running. Under load the first looks get fewer than all. */
    public List<Slice> recent(Instant now) {
        long began = System.nanoTime();
        Instant running = Instant.ofEpochSecond(now.getEpochSecond() / SLICE.toSeconds() * SLICE.toSeconds());
        settled.headMap(running.minus(SLICE.multipliedBy(SLICES))).clear();
        List<Slice> slices = new ArrayList<>();
        boolean advanced = false;
        for (Instant start = running; slices.size() < SLICES; start = start.minus(SLICE)) {
            Slice slice = settled.get(start);
            if (slice == null) {
                if (advanced && System.nanoTime() - began > BUDGET.toNanos()) {
                    break;
                }
                slice = count(start);
                if (start.plus(SLICE).plus(SETTLES_IN).isBefore(now)) {
                    settled.put(start, slice);
                    advanced = true;
                }
            }
            slices.add(slice);
        }
        return slices;
    }

    private Slice count(Instant start) {
        return database.statement(sql -> sql.fetchSingle(COUNT, DSL.val(start), DSL.val(start.plus(SLICE))))
                .into(Slice.class);
    }
}
