package dev.payonce.core.payments;

import static dev.payonce.schema.generated.Tables.HEARTBEAT;
import static dev.payonce.schema.generated.Tables.LOST_INTENT;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.select;

import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.Routines;
import java.util.Collection;
import java.util.Set;
import java.util.UUID;

/** Tells which ids are in use: by a payment, by a refund, or by the intent of a payment that a restore has lost. */
public record UsedIds(Database database) {
    /**
     * Whether every id that was given out before the last migration is known. A backup from before it may lack some, until
     * a worker's first check has found their intents.
     */
    public boolean knowsAllFromBeforeMigration() {
        return database.statement(
                sql -> sql.fetchExists(HEARTBEAT, HEARTBEAT.LOCATION.isNotNull().or(Routines.isChecked())));
    }

    public Set<UUID> among(Collection<UUID> ids) {
        UUID[] wanted = ids.toArray(UUID[]::new);
        return database.statement(sql -> sql.select(PAYMENT.ID)
                .from(PAYMENT)
                .where(PAYMENT.ID.eq(any(wanted)))
                .unionAll(select(REFUND.ID).from(REFUND).where(REFUND.ID.eq(any(wanted))))
                .unionAll(select(LOST_INTENT.ID).from(LOST_INTENT).where(LOST_INTENT.ID.eq(any(wanted))))
                .fetchSet(PAYMENT.ID));
    }
}
