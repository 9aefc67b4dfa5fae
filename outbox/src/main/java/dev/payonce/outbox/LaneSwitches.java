package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.LANE;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.LaneName;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** What decides whether and how fast work goes to the gateway: the operator's settings, and the database's check. */
public record LaneSwitches(Database database) {
    public static final int MAX_RATE = 1_000_000;

    private static final Condition PAYMENTS = LANE.NAME.eq(LaneName.payments);

    private static final SqlFile<LaneName> FINISH_CHECK =
            SqlFile.load(LaneSwitches.class, "finish-check.sql", LaneName.class);

    /** Takes the rate that a starting relay was given, if that has changed since a relay last started. */
    public void configure(int rate) {
        database.execute(sql -> sql.update(LANE)
                .set(LANE.RATE, rate)
                .set(LANE.CONFIGURED_RATE, rate)
                .where(PAYMENTS, LANE.CONFIGURED_RATE.isDistinctFrom(rate)));
    }

    /** As the operator has set it. 0 is no limit. */
    public int rate() {
        return database.statement(sql -> sql.fetchValue(LANE.RATE, PAYMENTS));
    }

    public void setRate(int rate) {
        database.execute(sql -> sql.update(LANE).set(LANE.RATE, rate).where(PAYMENTS));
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
        database.execute(sql -> sql.update(LANE)
                .set(LANE.BULK_PAUSED, false)
                .set(LANE.PAUSED, DSL.field(stillPaused))
                .set(LANE.PAUSE_REASON, DSL.when(stillPaused, LANE.PAUSE_REASON))
                .where(PAYMENTS));
    }

    /** From now on, a worker's key need not see the intents of the payments so far. */
    public void acceptKey() {
        database.execute(sql ->
                sql.update(LANE).set(LANE.KEY_ACCEPTED_AT, DSL.currentInstant()).where(PAYMENTS));
    }

    /** Lets money move in this incarnation. False if the database is in another by now, or has been checked already. */
    public static boolean finishCheck(DSLContext sql, String incarnation) {
        return !FINISH_CHECK.with("incarnation", incarnation).fetch(sql).isEmpty();
    }
}
