package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.LANE;

import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.LaneName;
import dev.payonce.schema.generated.enums.ProblemKind;
import java.time.Instant;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** How fast the whole fleet may call the gateway: the operator's rate and pause, and what the workers have seen. */
public final class Pace {
    public static final int MAX_RATE = 1_000_000;

    /** While the gateway is down, one row a second goes as a probe. */
    private static final int TRICKLE = Lane.TOKENS_PER_ROW;

    private static final Condition PAYMENTS = LANE.NAME.eq(LaneName.payments);

    private static final int SLOWEST = 4;

    /** Where slowing down starts if the rate is higher or has no limit. */
    private static final int FASTEST_WHEN_SLOWED = 4000;

    // After a cut it stays near the rate that was safe for a few seconds and then climbs steeply: twice that rate
    // after 6 s, and no trace after 30 s. 1e9 stands in for no limit.
    private static final String RATE_WHILE_UP = """
            least(1e9::float8, nullif(rate, 0), case when slowed_at > now() - interval '30 seconds'
                then slowed_to * (1 + (extract(epoch from now() - slowed_at)::float8 / 6) ^ 3) end)""";

    /** The requests a second that a {@code lane} row allows now. */
    public static final String RATE = "least(case when down then %d end, %s)".formatted(TRICKLE, RATE_WHILE_UP);

    // Workers report the same overload at about the same time, so only one cut a second counts.
    private static final String REPORT = """
            with seen as (select ?::int as extra, ?::float8 as share, ?::boolean as is_down, ?::text as error),
            charged as (
                update bucket set tokens = tokens - extra from seen
                where lane = 'payments' and extra > 0
                  and turn >= (select turn from bucket where lane = 'payments' order by turn desc limit 1))
            update lane
            set down = coalesce(seen.is_down, down), last_error = seen.error,
                down_since = case when down then down_since else now() end,
                (slowed_to, slowed_at) = (
                    select case when cuts then greatest(%d, least(%d, %s) * seen.share) else slowed_to end,
                           case when cuts then now() else slowed_at end
                    from (select seen.share < 1 and (slowed_at > now() - interval '1 second') is not true as cuts) cut)
            from seen
            where name = 'payments'
              and (seen.share < 1 or seen.is_down <> down or seen.error is distinct from last_error)
            """.formatted(SLOWEST, FASTEST_WHEN_SLOWED, RATE_WHILE_UP);

    private static final String STATUS = """
            select paused, bulk_paused, pause_reason, rate, nullif(%s, 1e9) as current_rate,
                   down or blocked is not null, coalesce(blocked, last_error),
                   waiting.backlog + (select count(*) from outbox where lane = name and state in ('queued', 'leased')),
                   waiting.later,
                   least(waiting.oldest, (select min(due_at) from outbox
                                          where lane = name and state = 'queued' and due_at <= now())),
                   not is_checked()
            from lane, (select string_agg(reason, ' ') as blocked from %s problem where kind in ('key', 'queue')) problems, (
                select count(*) filter (where due_at <= now() or failures > 0) as backlog,
                       count(*) filter (where due_at > now() and failures = 0) as later,
                       min(due_at) filter (where due_at <= now()) as oldest
                from outbox where lane = 'payments' and state = 'waiting') waiting
            where name = 'payments'
            """.formatted(RATE, GatewayProblems.CURRENT);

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

    /**
     * The lane as an operator sees it.
     *
     * @param currentRate null if there is no limit
     * @param backlog the rows that are due, in flight or to be tried again
     * @param scheduled the rows that wait for their time
     * @param checking whether money is held until a worker has checked that the database has lost no commits
     */
    public record State(
            boolean paused,
            boolean bulkPaused,
            @Nullable String pauseReason,
            int rate,
            @Nullable Double currentRate,
            boolean down,
            @Nullable String lastError,
            long backlog,
            long scheduled,
            @Nullable Instant oldestDueAt,
            boolean checking) {}

    private final Database database;

    public Pace(Database database) {
        this.database = database;
    }

    /** Takes the rate that a starting relay was given, if that has changed since a relay last started. */
    public void configure(int rate) {
        database.statement(sql -> sql.update(LANE)
                .set(LANE.RATE, rate)
                .set(LANE.CONFIGURED_RATE, rate)
                .where(PAYMENTS, LANE.CONFIGURED_RATE.isDistinctFrom(rate))
                .execute());
    }

    /** As the operator has set it. 0 is no limit. */
    public int rate() {
        return database.statement(sql -> sql.fetchValue(LANE.RATE, PAYMENTS));
    }

    public void setRate(int rate) {
        database.statement(
                sql -> sql.update(LANE).set(LANE.RATE, rate).where(PAYMENTS).execute());
    }

    /** Returns only after every mark that did not see the pause has committed. */
    public void pause(boolean bulkOnly, @Nullable String reason) {
        database.transaction(sql -> {
            sql.execute("select close_gate()");
            return sql.update(LANE)
                    .set(bulkOnly ? LANE.BULK_PAUSED : LANE.PAUSED, true)
                    .set(LANE.PAUSE_REASON, reason)
                    .where(PAYMENTS)
                    .execute();
        });
    }

    /** Ending the pause of bulk payments leaves a pause of everything in place. */
    public void resume(boolean bulkOnly) {
        Condition stillPaused = DSL.and(DSL.condition(LANE.PAUSED), DSL.condition(DSL.val(bulkOnly)));
        database.statement(sql -> sql.update(LANE)
                .set(LANE.BULK_PAUSED, false)
                .set(LANE.PAUSED, DSL.field(stillPaused))
                .set(LANE.PAUSE_REASON, DSL.when(stillPaused, LANE.PAUSE_REASON))
                .where(PAYMENTS)
                .execute());
    }

    public void report(Report seen) {
        database.statement(sql -> sql.execute(REPORT, seen.extra(), seen.share(), seen.down(), seen.error()));
    }

    /** Says why a relay cannot publish, or with null that it can again. */
    public void reportQueue(@Nullable String error) {
        new GatewayProblems(database).report(ProblemKind.queue, error);
    }

    public State state() {
        return database.statement(sql -> sql.fetchSingle(STATUS))
                .map(row -> new State(
                        row.get(0, boolean.class),
                        row.get(1, boolean.class),
                        row.get(2, String.class),
                        row.get(3, int.class),
                        row.get(4, Double.class),
                        row.get(5, boolean.class),
                        row.get(6, String.class),
                        row.get(7, long.class),
                        row.get(8, long.class),
                        row.get(9, Instant.class),
                        row.get(10, boolean.class)));
    }
}
