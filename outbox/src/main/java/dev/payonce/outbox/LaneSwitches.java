package dev.payonce.outbox;

import static dev.payonce.schema.generated.Tables.LANE;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.LaneName;
import java.time.Instant;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Record;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** What decides whether and how fast work goes to the gateway: the operator's settings, and the database's check. */
public record LaneSwitches(Database database) {
    public static final int MAX_RATE = 1_000_000;

    /** Later reasons for one pause are only in the audit log. */
    private static final int MAX_REASONS_LENGTH = 3000;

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
        database.execute(sql -> sql.update(LANE)
                .set(LANE.RATE, rate)
                .set(LANE.PACE_CHANGED_AT, DSL.currentInstant())
                .where(PAYMENTS));
    }

    /**
     * Returns only after every mark that did not see the pause has committed. False if it was in force already: it then
     * keeps its age, and the reason is added to its own, so that whoever resumes sees both.
     */
    public boolean pause(Pause pause, @Nullable String reason) {
        return database.transaction(sql -> {
            sql.execute("select close_gate()");
            Record lane = lock(sql);
            boolean begins = !lane.get(pause.inForce());
            sql.update(LANE)
                    .set(pause.inForce(), true)
                    .set(pause.since(), begins ? DSL.currentInstant() : pause.since())
                    .set(pause.reason(), begins ? reason : joined(lane.get(pause.reason()), reason))
                    .where(PAYMENTS)
                    .execute();
            return begins;
        });
    }

    /**
     * Ends one pause, and returns it unless it was not in force. If none is named, that is the pause of everything, or
     * else that of bulk payments. But a pause of bulk that has outlasted one of everything must be named, so that a
     * resume which is sent twice cannot end both.
     */
    public Optional<Pause> resume(@Nullable Pause named) {
        return database.transaction(sql -> {
            Record lane = lock(sql);
            Pause pause = named != null ? named : isBulkTheOnlyPause(lane) ? Pause.BULK : Pause.ALL;
            if (!lane.get(pause.inForce())) {
                return Optional.empty();
            }
            sql.update(LANE)
                    .set(pause.inForce(), false)
                    .setNull(pause.since())
                    .setNull(pause.reason())
                    .set(LANE.RESUMED_AT, pause == Pause.ALL ? DSL.currentInstant() : LANE.RESUMED_AT)
                    .set(LANE.PACE_CHANGED_AT, DSL.currentInstant())
                    .where(PAYMENTS)
                    .execute();
            return Optional.of(pause);
        });
    }

    private static @Nullable String joined(@Nullable String reasons, @Nullable String reason) {
        if (reasons == null || reason == null) {
            return reasons == null ? reason : reasons;
        }
        return reasons.contains(reason) || reasons.length() > MAX_REASONS_LENGTH ? reasons : reasons + "; " + reason;
    }

    /** Whether it has been the only one since it began. */
    private static boolean isBulkTheOnlyPause(Record lane) {
        Instant since = lane.get(LANE.BULK_PAUSED_AT);
        Instant resumedAt = lane.get(LANE.RESUMED_AT);
        return !lane.get(LANE.PAUSED) && since != null && (resumedAt == null || resumedAt.isBefore(since));
    }

    private static Record lock(DSLContext sql) {
        return sql.selectFrom(LANE).where(PAYMENTS).forNoKeyUpdate().fetchSingle();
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
