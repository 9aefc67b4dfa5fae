package dev.payonce.outbox;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.LaneName;
import java.util.UUID;

/** Tells the relays how many rows of a lane one worker can have in flight. */
public final class WorkerSlots {
    private static final SqlFile<Void> OFFER =
            SqlFile.load(WorkerSlots.class, "offer-slots.sql", Void.class, Outbox.SQL_CONSTANTS);

    private final UUID worker = UUID.randomUUID();
    private final Database database;
    private final LaneName lane;

    public WorkerSlots(Database database, LaneName lane) {
        this.database = database;
        this.lane = lane;
    }

    /** An offer lasts as long as a lease. */
    public void offer(int slots) {
        database.statement(
                OFFER.with("lane", lane.getLiteral()).with("worker", worker).with("slots", slots)::execute);
    }
}
