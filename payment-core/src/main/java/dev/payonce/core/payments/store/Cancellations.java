package dev.payonce.core.payments.store;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.Routines;
import java.util.List;
import java.util.Map;
import org.jooq.DSLContext;

/** Cancels and expires payments without a call to the gateway: it ends those that are not marked, and asks for voids. */
public record Cancellations(Database database) {
    /** Rows in one commit of a sweep: few enough that nobody waits for their locks, nor the feed for the commit. */
    public static final int CHUNK = 500;

    private static final Map<String, Object> CONSTANTS = Map.of(
            "CHUNK", CHUNK,
            "CANCELABLE", Status.where(status -> status.canBecome(Status.CANCELED)),
            "EXPIRABLE",
                    Status.where(status -> Status.BEFORE_CONFIRM.contains(status) && status.canBecome(Status.FAILED)));

    private static final SqlFile<Long> CANCEL =
            SqlFile.load(Cancellations.class, "cancel.sql", Long.class, Outbox.SQL_CONSTANTS, CONSTANTS);
    private static final SqlFile<Long> EXPIRE =
            SqlFile.load(Cancellations.class, "expire.sql", Long.class, Outbox.SQL_CONSTANTS, CONSTANTS);

    /** After a restore, a payment that looks untouched may have been charged. */
    public static void refuseUnlessChecked(DSLContext sql) {
        if (!sql.fetchValue(Routines.isChecked())) {
            throw new Refusal(
                    Refusal.Kind.CHECKING,
                    "The database has restarted, and a worker is checking that it has lost nothing.");
        }
    }

    /** Returns how many of the payments could still be canceled. The transaction must have locked them. */
    public static int cancel(DSLContext sql, List<Long> seqs) {
        return CANCEL.with("seqs", seqs).fetch(sql).size();
    }

    /**
     * Fails a chunk of the payments that have expired, so that none waits behind a backlog or a pause to be told so.
     * Returns whether there may be more.
     */
    public boolean expireSome() {
        List<Long> expired = database.statement(EXPIRE.with("failure", JsonColumns.json(Failure.EXPIRED))::fetch);
        return expired.size() == CHUNK;
    }
}
