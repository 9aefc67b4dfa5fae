package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.OUTBOX;

import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** What is done to single outbox rows. Every time is the database's. */
public final class Outbox {
    /** How long a published or claimed row is left alone. After that, whoever had it counts as dead. Only tests set it. */
    public static final Duration LEASE = Duration.parse(System.getProperty("payonce.lease", "PT10S"));

    /** The lease and the priorities, by the names that {@code .sql} files use. */
    public static final Map<String, Object> SQL_CONSTANTS = Map.of(
            "LEASE", LEASE,
            "STATUS_CHECK", Priority.STATUS_CHECK.rank(),
            "INTERACTIVE", Priority.INTERACTIVE.rank(),
            "BULK", Priority.BULK.rank(),
            "HELD", Priority.HELD.rank());

    static final String HOLD = "interval '" + LEASE + "'";

    /**
     * Leases those of an array of ids that are queued, and returns {@link #CLAIMED}. Any copy of a message may claim,
     * and one wins. A store embeds it to read the subjects as well.
     *
     * <p>The cast of the state keeps the planner on the primary key.
     */
    public static final String CLAIM = """
            update outbox set state = 'leased', lease = (select transaction_number()), due_at = now() + %s
            where id = any(array(
                select id from outbox where id = any(?::bigint[]) and state::text = 'queued' for update skip locked))
            returning id, lease, failures, kind, flow, event_subject, event_version, now() as claimed_at
            """.formatted(HOLD);

    public static final Field<Instant> CLAIMED_AT = DSL.field("claimed_at", OUTBOX.DUE_AT.getDataType());

    public static final List<Field<?>> CLAIMED = List.of(
            OUTBOX.ID,
            OUTBOX.LEASE,
            OUTBOX.FAILURES,
            OUTBOX.KIND,
            OUTBOX.FLOW,
            OUTBOX.EVENT_SUBJECT,
            OUTBOX.EVENT_VERSION,
            CLAIMED_AT);

    private static final ArrayColumns<Lease> LEASES =
            new ArrayColumns<Lease>().and("id", "bigint", Lease::id).and("token", "bigint", Lease::token);

    private static final String RENEW = """
            update outbox set due_at = now() + %s
            where id = any(array(
                select held.id
                from %s, lateral (select id, lease, state from outbox where id = mine.id for update skip locked) held
                where held.lease = mine.token and held.state::text = 'leased'))
            """.formatted(HOLD, LEASES.unnest("mine"));

    private static final String POSTPONE = """
            update outbox set state = 'waiting', lease = null, due_at = now() + ?::interval, priority = ?,
                (last_error, failures) = (select error, case when error is null then 0 else failures + 1 end
                                          from (select ?::text as error) given)
            where id = ? and lease = ?
            """;

    private static final String HURRY = hurry("id = any(?::bigint[])");

    private final Database database;

    public Outbox(Database database) {
        this.database = database;
    }

    /**
     * A statement that makes work due now for the subjects of a query, which gives their {@code seq} and {@code
     * account_seq}. It ends any lease, because that worker may already have read what has now changed.
     */
    public static String wake(OutboxKind kind, String subjects) {
        return wake(kind, Integer.toString(Priority.STATUS_CHECK.rank()), subjects);
    }

    /** The same for work that is more than a look, with SQL for its priority. */
    public static String wake(OutboxKind kind, String priority, String subjects) {
        return """
                insert into outbox (id, kind, flow, priority)
                select seq, '%s', account_seq, %s from (%s) subjects order by seq
                on conflict (id) do update
                set state = 'waiting', lease = null, due_at = now(), failures = 0, priority = excluded.priority
                """.formatted(kind.getLiteral(), priority, subjects);
    }

    /** A statement that ends the wait of the rows that meet a condition. Any other is about to be looked at anyway. */
    public static String hurry(String condition) {
        return """
        update outbox set due_at = now()
        where id = any(array(
            select id from outbox where %s and state::text = 'waiting' and due_at > now()
            for update skip locked))
        """.formatted(condition);
    }

    public void makeDueIfWaiting(List<Long> ids) {
        database.statement(sql -> sql.execute(HURRY, (Object) ids.toArray(Long[]::new)));
    }

    /** Extends those of the leases that are still held. */
    public void renewIfLeased(List<Lease> leases) {
        database.statement(sql -> sql.execute(RENEW, LEASES.of(leases)));
    }

    /** Gives the row back without touching its subject, which may be what is broken. */
    public boolean postponeIfLeased(Lease lease, NextStep.Later later) {
        return database.statement(sql -> postponeIfLeased(sql, lease, later));
    }

    /** The fence of a transaction whose work goes on later. */
    public static boolean postponeIfLeased(DSLContext sql, Lease lease, NextStep.Later later) {
        return sql.execute(
                        POSTPONE,
                        later.after().toString(),
                        later.priority().rank(),
                        later.error(),
                        lease.id(),
                        lease.token())
                == 1;
    }

    /** The fence of a transaction that finishes the work. */
    public static boolean finishIfLeased(DSLContext sql, Lease lease) {
        return sql.deleteFrom(OUTBOX)
                        .where(OUTBOX.ID.eq(lease.id()), OUTBOX.LEASE.eq(lease.token()))
                        .execute()
                == 1;
    }
}
