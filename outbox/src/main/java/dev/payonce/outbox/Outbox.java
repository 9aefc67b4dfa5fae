package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static org.jooq.impl.DSL.val;

import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.Migration;
import dev.payonce.schema.generated.enums.LaneName;
import dev.payonce.schema.generated.enums.OutboxKind;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Record1;
import org.jooq.Select;
import org.jooq.impl.DSL;

/** What is done to single outbox rows. Every time is the database's. */
public record Outbox(Database database) {
    /** How long a published or claimed row is left alone. After that, whoever had it counts as dead. Only tests set it. */
    public static final Duration LEASE = Duration.parse(System.getProperty("payonce.lease", "PT10S"));

    /** The constants that many {@code .sql} files use, by their names there. */
    public static final Map<String, Object> SQL_CONSTANTS = Map.of(
            "SCHEMA_VERSION", Migration.VERSION,
            "LEASE", LEASE,
            "KEEPS_FAILING_FROM", Lease.KEEPS_FAILING_FROM,
            "STATUS_CHECK", Priority.STATUS_CHECK.rank(),
            "INTERACTIVE", Priority.INTERACTIVE.rank(),
            "BULK", Priority.BULK.rank(),
            "HELD", Priority.HELD.rank());

    /** The cast keeps the planner on the primary key, and off the indexes of waiting rows. */
    public static final Condition IS_WAITING = OUTBOX.STATE.cast(String.class).eq(DSL.inline("waiting"));

    private static final SqlFile<Void> RENEW = SqlFile.load(Outbox.class, "renew.sql", Void.class, SQL_CONSTANTS);
    private static final SqlFile<Void> POSTPONE = SqlFile.load(Outbox.class, "postpone.sql", Void.class);
    private static final SqlFile<Void> RESET =
            SqlFile.load(Outbox.class, "reset-after-restore.sql", Void.class, SQL_CONSTANTS);

    private static final ArrayColumns<Lease> LEASES =
            new ArrayColumns<Lease>().and("id", Lease::id).and("token", Lease::token);

    /** Adds the row of a reconciliation, in the transaction that creates it. */
    public static void addReconciliation(DSLContext sql, long seq) {
        sql.insertInto(OUTBOX, OUTBOX.ID, OUTBOX.KIND, OUTBOX.FLOW, OUTBOX.PRIORITY)
                .values(seq, OutboxKind.reconciliation, 0, (short) Priority.STATUS_CHECK.rank())
                .execute();
    }

    /** Adds a webhook of one event for each endpoint that the query finds. Returns how many that is. */
    public int addWebhooks(Select<Record1<Integer>> endpointSeqs, long eventSubject, int eventVersion) {
        var endpoints = endpointSeqs.asTable("endpoints");
        var rows = DSL.select(
                        val(LaneName.webhooks),
                        val(OutboxKind.webhook),
                        endpoints.field(0, Integer.class),
                        val((short) Priority.INTERACTIVE.rank()),
                        val(eventSubject),
                        val(eventVersion))
                .from(endpoints);
        return database.execute(sql -> sql.insertInto(OUTBOX)
                .columns(
                        OUTBOX.LANE,
                        OUTBOX.KIND,
                        OUTBOX.FLOW,
                        OUTBOX.PRIORITY,
                        OUTBOX.EVENT_SUBJECT,
                        OUTBOX.EVENT_VERSION)
                .select(rows));
    }

    public void makeDueIfWaiting(List<Long> ids) {
        makeDueIfWaiting(OUTBOX.ID.eq(DSL.any(ids.toArray(Long[]::new))));
    }

    /** Returns how many rows it made due. One that is not waiting, or is locked, is being worked on anyway. */
    public int makeDueIfWaiting(Condition which) {
        var waiting = DSL.select(OUTBOX.ID)
                .from(OUTBOX)
                .where(which, IS_WAITING, OUTBOX.DUE_AT.gt(DSL.currentInstant()))
                .forUpdate()
                .skipLocked();
        return database.execute(sql -> sql.update(OUTBOX)
                .set(OUTBOX.DUE_AT, DSL.currentInstant())
                .where(OUTBOX.ID.eq(DSL.any(DSL.array(waiting)))));
    }

    /** Ends the rows' leases, and gives those among them that a restore holds the priority that is never published. */
    public static void resetAfterRestore(DSLContext sql, List<Long> ids, List<Long> heldIds) {
        RESET.with("ids", ids).with("held", heldIds).execute(sql);
    }

    public void renewIfLeased(List<Lease> leases) {
        database.statement(RENEW.with(LEASES, leases)::execute);
    }

    /** Gives the row back without touching its subject, which may be what is broken. */
    public boolean postponeIfLeased(Lease lease, NextStep.Later later) {
        return database.statement(sql -> postponeIfLeased(sql, lease, later));
    }

    /** The fence of a transaction whose work goes on later: false if the lease is no longer valid. */
    public static boolean postponeIfLeased(DSLContext sql, Lease lease, NextStep.Later later) {
        var postpone = POSTPONE.with("id", lease.id())
                .with("token", lease.token())
                .with("after", later.after())
                .with("priority", later.priority().rank())
                .with("error", later.error());
        return postpone.execute(sql) == 1;
    }

    /** The fence of a transaction that finishes the work: false if the lease is no longer valid. */
    public static boolean finishIfLeased(DSLContext sql, Lease lease) {
        var finish = sql.deleteFrom(OUTBOX).where(OUTBOX.ID.eq(lease.id()), OUTBOX.LEASE.eq(lease.token()));
        return finish.execute() == 1;
    }
}
