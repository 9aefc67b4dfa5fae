package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.OUTBOX;

import dev.payonce.outbox.db.Database;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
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

    /** Rows whose worker has gone. They go first. */
    private static final String DESERTED =
            "select id from outbox where lane = $lane and state = 'leased' and due_at <= now()";

    private static final String EVERY_FLOW = "select priority, flow, null::int as most from due";

    // An endpoint's cap is a quarter of what is left, so those that hang leave slots free however many of them there
    // are.
    private static final String FLOWS_UNDER_THEIR_CAP = """
            with busy as (
                select flow, count(*) as rows from outbox where lane = $lane and state in ('queued', 'leased')
                group by flow),
            cap as (select greatest(2, least(%d, (%d - coalesce(sum(rows), 0)::int) / 4)) as rows from busy)
            select min(priority) as priority, flow, (table cap) - coalesce(min(busy.rows), 0) as most
            from due left join busy using (flow)
            group by flow having coalesce(min(busy.rows), 0) < (table cap)
            """.formatted(MAX_IN_FLIGHT_PER_ENDPOINT, WEBHOOKS_IN_FLIGHT);

    // "heads" hops through the index from flow to flow, so its cost does not grow with a flow's backlog. The flows of
    // a rank share the room evenly, and chance decides among them when there is too little for all. Looks rank with
    // interactive rows, so that a flood of them cannot stop checkout. While the gateway is down all rank alike, or
    // calls of one kind that fail could take every probe.
    //
    // The lane is locked only when there is work, so an idle relay writes nothing. It must be unchanged since this
    // statement's snapshot, or the counts would miss what another relay has just queued.
    private static final String PUBLISH = """
            with recursive heads as (
                (select priority, flow, due_at from outbox where lane = $lane and state = 'waiting'
                 order by priority, flow, due_at limit 1)
                union all
                select next.* from heads, lateral (
                    select priority, flow, due_at from outbox
                    where lane = $lane and state = 'waiting' and (priority, flow) > (heads.priority, heads.flow)
                    order by priority, flow, due_at limit 1) next),
            due as (
                select priority, flow from heads
                where due_at <= now() and priority < (select least(paused_from, ?::int) from lane where name = $lane)),
            turns as materialized (
                select *, count(*) over (partition by rank) as rivals
                from (select *, case when (select down from lane where name = $lane) then 0 else greatest(1, priority) end as rank
                      from (%s) flows) ranked
                order by rank, random()),
            bucket as materialized (
                select %s as tokens, %s as most_queued from lane
                where name = $lane and refilled_at = (select refilled_at from lane where name = $lane)
                  and case when %2$s >= %d then exists (select from turns) or exists ($deserted) end
                for update skip locked),
            room as materialized (
                select greatest(0, (
                    select least(?::int, floor(tokens / %4$d),
                                 most_queued - (select count(*) from outbox where lane = $lane and state = 'queued'))
                    from bucket)) as rows),
            admitted as materialized (
                select id from ($deserted order by due_at for update skip locked) deserted
                union all
                select share.id from turns, lateral (
                    select id from outbox
                    where lane = $lane and state = 'waiting' and priority = turns.priority and flow = turns.flow
                      and due_at <= now()
                    order by due_at limit least(turns.most, ceil((select rows from room) / turns.rivals))
                    for update skip locked) share
                limit (select rows from room)),
            spent as (
                update lane set tokens = bucket.tokens - %4$d * (select count(*) from admitted), refilled_at = now()
                from bucket where name = $lane and exists (select from admitted))
            update outbox set state = 'queued', due_at = now() + %s
            where id = any(array(select id from admitted))
            returning id, trace
            """.replace("$deserted", DESERTED);

    private static final String OVERDUE =
            "select id from outbox where lane = $lane and state = 'queued' and due_at <= now()";

    private static final String WINDOW_IF_OVERDUE =
            "select %s from lane where name = $lane and exists (%s)".formatted(WINDOW, OVERDUE);

    private static final String REPUBLISH = """
            update outbox set due_at = now() + %s
            where id = any(array(%s order by due_at limit ? for update skip locked))
            returning id, trace
            """.formatted(Outbox.HOLD, OVERDUE);

    /** A row to send, with its traceparent if it is traced. */
    public record Row(long id, @Nullable String trace) {}

    private final Database database;
    private final @Nullable Integer heldFrom;
    private final String publish;
    private final String windowIfOverdue;
    private final String republish;

    private Lane(Database database, String name, String flows, @Nullable Integer heldFrom) {
        UnaryOperator<String> here = statement -> statement.replace("$lane", "'" + name + "'");
        this.database = database;
        this.heldFrom = heldFrom;
        this.publish = here.apply(PUBLISH.formatted(flows, TOKENS, WINDOW, TOKENS_PER_ROW, Outbox.HOLD));
        this.windowIfOverdue = here.apply(WINDOW_IF_OVERDUE);
        this.republish = here.apply(REPUBLISH);
    }

    /**
     * The work that calls the gateway.
     *
     * @param paused whether to admit only looks, whatever the database says
     */
    public static Lane payments(Database database, boolean paused) {
        return new Lane(database, "payments", EVERY_FLOW, paused ? Priority.INTERACTIVE.rank() : null);
    }

    public static Lane webhooks(Database database) {
        return new Lane(database, "webhooks", FLOWS_UNDER_THEIR_CAP, null);
    }

    /** Marks as queued as many due rows as the tokens and the window allow. The caller then sends their ids. */
    public List<Row> publish(int limit) {
        return rows(publish, heldFrom, limit);
    }

    /** The most rows that may be queued, if one has gone unclaimed: its message was lost, or no worker is free. */
    public Optional<Integer> windowIfOverdue() {
        return numbers(windowIfOverdue).stream().findFirst().map(Long::intValue);
    }

    /** Gives overdue rows another turn in the queue. They have paid their tokens already. */
    public List<Row> republish(int limit) {
        return rows(republish, limit);
    }

    private List<Row> rows(String statement, @Nullable Object... values) {
        return database.statement(sql -> sql.resultQuery(statement, values)
                .coerce(OUTBOX.ID, OUTBOX.TRACE)
                .fetch(row -> new Row(row.value1(), row.value2())));
    }

    private List<Long> numbers(String statement, @Nullable Object... values) {
        return database.statement(
                sql -> sql.resultQuery(statement, values).coerce(OUTBOX.ID).fetch(OUTBOX.ID));
    }
}
