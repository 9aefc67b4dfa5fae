package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.HEARTBEAT;

import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.Routines;
import dev.payonce.schema.generated.enums.LaneName;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Writes the heartbeat: the time up to which the database is known to have lost nothing. It advances only in an
 * incarnation that has been checked, so neither accepts during a check nor a second restore can move it. Its row also
 * names the worker that is checking.
 */
public record Heartbeats(Database database) {
    public static final Duration EVERY = Duration.ofSeconds(1);

    private static final SqlFile<Beat> BEAT =
            SqlFile.load(Heartbeats.class, "beat.sql", Beat.class, Outbox.SQL_CONSTANTS, Map.of("EVERY", EVERY));
    private static final Condition PAYMENTS = HEARTBEAT.LANE.eq(LaneName.payments);

    /**
     * What a worker learns each second.
     *
     * @param committedAt the new heartbeat, or null if none was due
     * @param hasReleasedRows whether outbox rows are still held although their restore has been released
     */
    public record Beat(
            String incarnation, boolean checked, @Nullable Instant committedAt, boolean hasReleasedRows) {}

    public Beat beat() {
        return database.statement(BEAT.call()::fetch).getFirst();
    }

    boolean setCheckerIf(String checker, Condition condition) {
        return database.execute(sql -> sql.update(HEARTBEAT)
                        .set(HEARTBEAT.CHECKER, checker)
                        .set(HEARTBEAT.CHECKER_SEEN_AT, DSL.currentInstant())
                        .where(PAYMENTS, condition))
                == 1;
    }

    void clearChecker(String checker) {
        database.execute(sql -> sql.update(HEARTBEAT).setNull(HEARTBEAT.CHECKER).where(HEARTBEAT.CHECKER.eq(checker)));
    }

    /** A transaction that locks the heartbeat first, which orders it against the end of another worker's check. */
    <T> T whileLocked(Function<DSLContext, T> work) {
        return database.transaction(sql -> {
            sql.selectOne().from(HEARTBEAT).where(PAYMENTS).forUpdate().fetch();
            return work.apply(sql);
        });
    }

    /** Writes the first heartbeat after a check. */
    static Instant resume(DSLContext sql) {
        return sql.update(HEARTBEAT)
                .set(HEARTBEAT.CHECKED_THROUGH, DSL.currentInstant())
                .set(HEARTBEAT.LOCATION, Routines.dataLocation())
                .where(PAYMENTS)
                .returning()
                .fetchSingle()
                .getCheckedThrough();
    }
}
