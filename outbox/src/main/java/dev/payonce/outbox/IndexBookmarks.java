package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static java.util.Objects.requireNonNull;

import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxState;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Remembers where a lane's live rows begin in its indexes. Each finished row leaves dead entries before them, and while
 * anybody holds an old snapshot, such as a dump, PostgreSQL must check every one of those again on every scan.
 *
 * <p>A look starts at the bookmarks, and at the rows that have come due since the last look. That misses a row which
 * committed long after its time, so now and then a look is a survey, which starts at the very beginning. One thread uses
 * this class.
 */
final class IndexBookmarks {
    /** A row bears the time at which its transaction began. One that commits later than this waits for a survey. */
    private static final String SLACK = "interval '250 milliseconds'";

    /** Between the bounds below, surveys take one part in this many of the relay's time. */
    private static final int REST_PER_SURVEY = 50;

    private static final Duration MIN_REST = Duration.ofSeconds(1);
    private static final Duration MAX_REST = Duration.ofSeconds(10);

    static final ArrayColumns<Flow> FLOWS = new ArrayColumns<Flow>()
            .and("priority", "smallint", Flow::priority)
            .and("flow", "int", Flow::flow)
            .and("since", "timestamptz", each -> each.mark().since());

    // "surveyed" hops through the index from flow to flow, so its cost does not grow with a flow's backlog.
    private static final String LOOK = """
            with recursive known as (select * from %s),
            surveyed as (
                (select priority, flow, due_at from outbox where ?::boolean and lane = $lane and state = 'waiting'
                 order by priority, flow, due_at limit 1)
                union all
                select next.* from surveyed, lateral (
                    select priority, flow, due_at from outbox
                    where lane = $lane and state = 'waiting' and (priority, flow) > (surveyed.priority, surveyed.flow)
                    order by priority, flow, due_at limit 1) next),
            arrived as materialized (
                select priority, flow, due_at from outbox
                where lane = $lane and state = 'waiting'
                  and timezone('UTC', due_at) between timezone('UTC', ?::timestamptz) and timezone('UTC', now())
                order by timezone('UTC', due_at)),
            runs as (
                select priority, flow, min(since) as since
                from (table known union all table arrived union all select * from surveyed where due_at <= now()) marks
                group by priority, flow)
            select 'waiting'::outbox_state, priority, flow, head,
                   priority < (select case when name <> 'payments' or is_checked() then paused_from else 0 end
                               from lane where name = $lane),
                   null::timestamptz, null::float8
            from runs, lateral (
                select due_at as head from outbox
                where lane = $lane and state = 'waiting' and priority = runs.priority and flow = runs.flow
                  and due_at between since and now()
                order by due_at limit 1) oldest
            union all
            select wanted, null, null, least(head, now() + %3$s - %2$s), (head <= now()) is true,
                   now() - %2$s, (select %4$s from lane where name = $lane)
            from (values ('queued'::outbox_state, ?::timestamptz), ('leased', ?::timestamptz)) marks(wanted, since)
            left join lateral (
                select due_at as head from outbox
                where lane = $lane and state = wanted and state in ('queued', 'leased') and due_at >= since
                order by due_at limit 1) oldest on true
            """.formatted(FLOWS.unnest("known"), SLACK, Outbox.HOLD, Pace.RATE);

    private static final Field<Boolean> DUE = DSL.field("due", Boolean.class);
    private static final Field<Instant> ARRIVALS_SINCE = OUTBOX.DUE_AT.as("arrivals_since");
    private static final Field<Double> RATE = DSL.field("rate", Double.class);

    /**
     * Where a stretch of an index begins.
     *
     * @param since no live row of it is due before this
     * @param due whether a row of it should be published now
     */
    record Mark(Instant since, boolean due) {}

    /** The waiting rows of one priority and flow. */
    record Flow(int priority, int flow, Mark mark) {}

    /** What a look has found, from when the next must read arrivals, and the requests a second that the lane allows. */
    record Sight(List<Flow> flows, Mark queued, Mark leased, Instant arrivalsSince, double rate) {}

    private final Database database;
    private final String look;
    private @Nullable Sight last;
    private long surveyAtNanos;
    private long lastSurveyNanos;

    IndexBookmarks(Database database, String lane) {
        this.database = database;
        this.look = LOOK.replace("$lane", lane);
    }

    Sight look() {
        last = last == null || System.nanoTime() - surveyAtNanos >= 0
                ? survey()
                : read(FLOWS.of(
                        last.flows(),
                        false,
                        last.arrivalsSince(),
                        last.queued().since(),
                        last.leased().since()));
        return last;
    }

    private Sight survey() {
        long start = System.nanoTime();
        try {
            return read(FLOWS.of(List.of(), true, null, Instant.EPOCH, Instant.EPOCH));
        } finally {
            // The quicker of two, so that one hiccup does not put off the next for long.
            long took = System.nanoTime() - start;
            long rest = REST_PER_SURVEY * Math.min(took, lastSurveyNanos);
            surveyAtNanos = start + took + Math.clamp(rest, MIN_REST.toNanos(), MAX_REST.toNanos());
            lastSurveyNanos = took;
        }
    }

    private Sight read(@Nullable Object[] values) {
        var rows = database.statement(sql -> sql.resultQuery(look, values)
                .coerce(OUTBOX.STATE, OUTBOX.PRIORITY, OUTBOX.FLOW, OUTBOX.DUE_AT, DUE, ARRIVALS_SINCE, RATE)
                .fetchGroups(OUTBOX.STATE));
        Record queued = requireNonNull(rows.get(OutboxState.queued)).getFirst();
        Record leased = requireNonNull(rows.get(OutboxState.leased)).getFirst();
        List<Flow> flows = Optional.ofNullable(rows.get(OutboxState.waiting)).stream()
                .flatMap(List::stream)
                .map(row -> new Flow(row.get(OUTBOX.PRIORITY), row.get(OUTBOX.FLOW), mark(row)))
                .toList();
        return new Sight(flows, mark(queued), mark(leased), queued.get(ARRIVALS_SINCE), queued.get(RATE));
    }

    private static Mark mark(Record row) {
        return new Mark(row.get(OUTBOX.DUE_AT), row.get(DUE));
    }
}
