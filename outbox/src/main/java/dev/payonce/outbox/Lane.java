package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.OUTBOX;

import dev.payonce.outbox.db.Database;
import java.util.List;

/**
 * Admits due rows to the queue. The backlog stays in PostgreSQL, where it keeps its order: only a window of rows is
 * queued at once, and claims free it, so a relay needs to know nothing about the workers.
 */
public final class Lane {
    private static final int MAX_WINDOW = 1000;

    /** A charge is one create and one confirm. */
    private static final int TOKENS_PER_ROW = 2;

    /** Saving tokens for longer would let a burst trip the gateway's limit for one endpoint. */
    private static final double SECONDS_OF_TOKENS = 0.25;

    private static final int SECONDS_OF_WINDOW = 2;

    /** Stands in for no limit. */
    private static final int BOUNDLESS_RATE = 1_000_000_000;

    /** Due rows, most urgent first: those whose worker has gone, then those that wait. */
    private static final String DUE = """
            select due.id
            from (values ('leased', 0), ('leased', 1), ('leased', 2), ('waiting', 0), ('waiting', 1), ('waiting', 2))
                turn(state, priority),
              lateral (select id from outbox
                       where state = turn.state::outbox_state and priority = turn.priority and due_at <= now()
                       order by due_at %s) due
            """;

    // The lane is locked only when there is work, so an idle relay writes nothing. It must be unchanged since this
    // statement's snapshot, or the count would miss what another relay has just queued.
    private static final String PUBLISH = """
            with bucket as materialized (
              select least(?::float8, tokens + ?::float8 * greatest(0, extract(epoch from now() - refilled_at))) as tokens
              from lane
              where name = 'payments' and exists (%s)
                and refilled_at = (select refilled_at from lane where name = 'payments')
              for update skip locked),
            room as (
              select least(?::int, floor(tokens / %d), ?::int - (select count(*) from outbox where state = 'queued')) as rows
              from bucket),
            admitted as materialized (%s limit greatest(0, (select rows from room))),
            spent as (
              update lane set tokens = bucket.tokens - %2$d * (select count(*) from admitted), refilled_at = now()
              from bucket
              where name = 'payments' and exists (select from admitted))
            update outbox set state = 'queued', due_at = now() + %s
            where id = any(array(select id from admitted))
            returning id
            """.formatted(
                    DUE.formatted("limit 1"), TOKENS_PER_ROW, DUE.formatted("for update skip locked"), Outbox.HOLD);

    private static final String OVERDUE =
            "select id from outbox where state = 'queued' and priority = any('{0,1,2}') and due_at <= now()";

    private static final String REPUBLISH = """
            update outbox set due_at = now() + %s
            where id = any(array(%s order by due_at limit ? for update skip locked))
            returning id
            """.formatted(Outbox.HOLD, OVERDUE);

    private final Database database;
    private final int rate;

    /** @param rate gateway requests a second for the whole fleet, or 0 for no limit */
    public Lane(Database database, int rate) {
        this.database = database;
        this.rate = rate == 0 ? BOUNDLESS_RATE : rate;
    }

    /** The most rows that are queued at once. */
    public int window() {
        return Math.clamp((long) rate * SECONDS_OF_WINDOW / TOKENS_PER_ROW, 1, MAX_WINDOW);
    }

    /** Marks as queued as many due rows as the tokens and the window allow. The caller then sends their ids. */
    public List<Long> publish(int limit) {
        double maxTokens = Math.max(TOKENS_PER_ROW, rate * SECONDS_OF_TOKENS);
        return ids(PUBLISH, maxTokens, rate, limit, window());
    }

    /** Whether a queued row has gone unclaimed: its message was lost, or no worker is free. */
    public boolean hasOverdue() {
        return !ids(OVERDUE + " limit 1").isEmpty();
    }

    /** Gives overdue rows another turn in the queue. They have paid their tokens already. */
    public List<Long> republish(int limit) {
        return ids(REPUBLISH, limit);
    }

    private List<Long> ids(String statement, Object... values) {
        return database.statement(
                sql -> sql.resultQuery(statement, values).coerce(OUTBOX.ID).fetch(OUTBOX.ID));
    }
}
