package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.OUTBOX;

import dev.payonce.outbox.IndexBookmarks.Flow;
import dev.payonce.outbox.IndexBookmarks.Mark;
import dev.payonce.outbox.IndexBookmarks.Sight;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Admits due rows to one queue. The backlog stays in PostgreSQL, where it keeps its order: only a window of rows is
 * queued at once, and claims free it, so a relay needs to know nothing about the workers.
 */
public final class Lane {
    /** A charge is one create and one confirm. A worker reports what an attempt sends beyond that. */
    public static final int TOKENS_PER_ROW = 2;

    private static final int MAX_WINDOW = 1000;
    private static final int SECONDS_OF_WINDOW = 2;

    /** Saving tokens for longer would let a burst trip the gateway's limit for one endpoint. */
    private static final double SECONDS_OF_TOKENS = 0.25;

    /** An endpoint that hangs holds no more of the workers' slots than this. */
    private static final int MAX_IN_FLIGHT_PER_ENDPOINT = 32;

    /** With one more publish, no more than one worker's slots hold. */
    private static final int WEBHOOKS_IN_FLIGHT = 300;

    private static final String WINDOW = "least(%d, greatest(1, floor(%s * %d / %d)))::int"
            .formatted(MAX_WINDOW, Pace.RATE, SECONDS_OF_WINDOW, TOKENS_PER_ROW);

    private static final String TOKENS = """
            least(greatest(%d, %s * %s), tokens + %2$s * greatest(0, extract(epoch from now() - refilled_at)))
            """.formatted(TOKENS_PER_ROW, Pace.RATE, SECONDS_OF_TOKENS);

    private static final String EVERY_FLOW = "select priority, flow, since, null::int as most from due";

    // An endpoint's cap is a quarter of what is left, so those that hang leave slots free however many of them there
    // are.
    private static final String FLOWS_UNDER_THEIR_CAP = """
            with busy as (
                select flow, count(*) as rows from outbox
                where lane = $lane and state in ('queued', 'leased')
                  and due_at >= (select least(queued_since, leased_since) from given)
                group by flow),
            cap as (select greatest(2, least(%d, (%d - coalesce(sum(rows), 0)::int) / 4)) as rows from busy)
            select distinct on (flow) priority, flow, since, (table cap) - coalesce(busy.rows, 0) as most
            from due left join busy using (flow)
            where coalesce(busy.rows, 0) < (table cap)
            order by flow, priority
            """.formatted(MAX_IN_FLIGHT_PER_ENDPOINT, WEBHOOKS_IN_FLIGHT);

    // Rows whose worker has gone come first. The flows of a rank then share the room evenly, and chance decides among
    // them when there is too little for all. Looks rank with interactive rows, so that a flood of them cannot stop
    // checkout. While the gateway is down all rank alike, or calls of one kind that fail could take every probe.
    //
    // The bucket must be unchanged since this statement's snapshot, or the counts would miss what another relay has
    // just queued.
    private static final String PUBLISH =
            """
            with due as (select * from %s),
            given as (select ?::timestamptz as queued_since, ?::timestamptz as leased_since, ?::int as most),
            turns as materialized (
                select *, count(*) over (partition by rank) as rivals
                from (select *, case when (select down from lane where name = $lane) then 0 else greatest(1, priority) end as rank
                      from ($flows) flows) ranked
                order by rank, random()),
            latest as materialized (
                select turn, least(most, floor(%s / %d), %4$s - (
                           select count(*) from outbox
                           where lane = $lane and state = 'queued' and due_at >= queued_since)) as rows
                from given, lane, (select * from bucket where lane = $lane order by turn desc limit 1) bucket
                where name = $lane),
            room as materialized (
                select coalesce(max(rows), 0) as rows from latest, lateral (
                    select from bucket where lane = $lane and turn = latest.turn and latest.rows > 0
                      and (exists (select from turns) or (select leased_since <= now() from given))
                    for update skip locked) unchanged),
            admitted as materialized (
                select id from (
                    select id from outbox
                    where lane = $lane and state = 'leased' and due_at between (select leased_since from given) and now()
                    order by due_at for update skip locked) deserted
                union all
                select share.id from turns, lateral (
                    select id from outbox
                    where lane = $lane and state = 'waiting' and priority = turns.priority and flow = turns.flow
                      and due_at between turns.since and now()
                    order by due_at limit least(turns.most, ceil((table room) / turns.rivals))
                    for update skip locked) share
                limit (table room)),
            spent as (
                update bucket
                set turn = turn + 1, refilled_at = now(),
                    tokens = (select %2$s from lane where name = $lane) - %3$d * (select count(*) from admitted)
                where lane = $lane and turn = (select turn from latest) and exists (select from admitted))
            update outbox set state = 'queued', due_at = now() + %5$s
            where id = any(array(select id from admitted))
            returning id, trace
            """.formatted(IndexBookmarks.FLOWS.unnest("marks"), TOKENS, TOKENS_PER_ROW, WINDOW, Outbox.HOLD);

    private static final String REPUBLISH = """
            update outbox set due_at = now() + %s
            where id = any(array(
                select id from outbox where lane = $lane and state = 'queued' and due_at between ?::timestamptz and now()
                order by due_at limit greatest(0, least(?::int, (select %s from lane where name = $lane) - ?::int))
                for update skip locked))
            returning id, trace
            """.formatted(Outbox.HOLD, WINDOW);

    /** A row to send, with its traceparent if it is traced. */
    public record Row(long id, @Nullable String trace) {}

    /**
     * What a publish has admitted.
     *
     * @param rest if rows had to wait, the time before which asking again would only cost statements
     */
    public record Turn(List<Row> rows, Duration rest) {}

    private final Database database;
    private final IndexBookmarks bookmarks;
    private final String publish;
    private final String republish;

    /** Where the queued rows begin, if one has gone unclaimed: its message was lost, or no worker is free. */
    private volatile @Nullable Instant overdueSince;

    private Lane(Database database, String name, String flows) {
        String lane = "'" + name + "'";
        this.database = database;
        this.bookmarks = new IndexBookmarks(database, lane);
        this.publish = PUBLISH.replace("$flows", flows).replace("$lane", lane);
        this.republish = REPUBLISH.replace("$lane", lane);
    }

    /** The work that calls the gateway. */
    public static Lane payments(Database database) {
        return new Lane(database, "payments", EVERY_FLOW);
    }

    public static Lane webhooks(Database database) {
        return new Lane(database, "webhooks", FLOWS_UNDER_THEIR_CAP);
    }

    /**
     * Marks as queued as many due rows as the tokens and the window allow. The caller then sends their ids. One thread
     * calls this, and while nothing is due it writes nothing.
     */
    public Turn publish(int limit) {
        Sight sight = bookmarks.look();
        Mark queued = sight.queued();
        Mark leased = sight.leased();
        List<Flow> due =
                sight.flows().stream().filter(flow -> flow.mark().due()).toList();
        overdueSince = queued.due() ? queued.since() : null;
        if (due.isEmpty() && !leased.due()) {
            return new Turn(List.of(), Duration.ZERO);
        }
        List<Row> rows = rows(publish, IndexBookmarks.FLOWS.of(due, queued.since(), leased.since(), limit));
        return new Turn(rows, rows.isEmpty() ? rest(sight.rate()) : Duration.ZERO);
    }

    /** The time in which one row's tokens come, but never so long that the bucket could overflow meanwhile. */
    private static Duration rest(double rate) {
        double seconds = TOKENS_PER_ROW / rate;
        return Duration.ofNanos((long) (1e9 * Math.max(0, Math.min(seconds, SECONDS_OF_TOKENS - seconds))));
    }

    /**
     * Gives overdue rows another turn in the queue. They have paid their tokens already. It stops at the window, so that
     * workers which are away come back to a bounded number of copies.
     */
    public List<Row> republish(int limit, IntSupplier queueDepth) {
        Instant since = overdueSince;
        return since == null ? List.of() : rows(republish, since, limit, queueDepth.getAsInt());
    }

    private List<Row> rows(String statement, @Nullable Object... values) {
        return database.statement(sql -> sql.resultQuery(statement, values)
                .coerce(OUTBOX.ID, OUTBOX.TRACE)
                .fetch(row -> new Row(row.value1(), row.value2())));
    }
}
