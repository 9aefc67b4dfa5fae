package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.FEED;
import static dev.payonce.schema.generated.Tables.HEARTBEAT;
import static dev.payonce.schema.generated.Tables.RESTORE;
import static org.jooq.Records.mapping;

import dev.payonce.core.Queries;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.LaneSwitches;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.Routines;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The database's side of one worker's check for lost commits. A check is <i>needed</i> while the incarnation is still
 * the one that it began in, and unchecked. Its deciding writes count only then, so several workers' checks may overlap,
 * and another restore starts a new check.
 */
public record IncarnationCheck(Database database, String incarnation, String worker) {
    /** Longer than a failover takes, so data that has moved and is older than this comes from a backup. */
    private static final Duration BACKUP_AGE = Duration.ofMinutes(3);

    /** Turns only save work: one worker asks the gateway, and another joins in if that one is silent for this long. */
    private static final Duration TURN = Duration.ofSeconds(5);

    private static final SqlFile<Instant> OLDEST_UNFINISHED =
            SqlFile.load(IncarnationCheck.class, "oldest-unfinished.sql", Instant.class, Status.SQL_CONSTANTS);

    /**
     * What is known when a check begins.
     *
     * @param moved whether the data is in another place, and minutes older than this incarnation
     * @param lastLoss when an earlier loss was noticed. What the gateway did before then proves no new one
     */
    public record Start(
            Instant checkedThrough, boolean moved, @Nullable Instant lastLoss) {}

    /** False if another worker is checking, or the check is no longer needed. */
    public boolean takeTurn() {
        Condition free = HEARTBEAT
                .CHECKER
                .isNull()
                .or(HEARTBEAT.CHECKER.eq(checker()))
                .orNot(HEARTBEAT.CHECKER.startsWith(incarnation))
                .or(HEARTBEAT.CHECKER_SEEN_AT.lt(Queries.ago(TURN)));
        return new Heartbeats(database).setCheckerIf(checker(), needed().and(free));
    }

    /** False only if the check is no longer needed. Yielding to a worker that joined would restart it at each slow call. */
    public boolean renewTurn() {
        return new Heartbeats(database).setCheckerIf(checker(), needed());
    }

    /** Lets another worker check at once. */
    public void giveUpTurn() {
        new Heartbeats(database).clearChecker(checker());
    }

    public Start start() {
        Condition moved = HEARTBEAT
                .LOCATION
                .ne(Routines.dataLocation())
                .and(HEARTBEAT.CHECKED_THROUGH.lt(FEED.BEGAN_AT.minus(Queries.interval(BACKUP_AGE))));
        var lastLoss = DSL.select(RESTORE.DETECTED_AT)
                .from(RESTORE)
                .where(DSL.not(Restores.REPAIRING))
                .orderBy(RESTORE.SEQ.desc())
                .limit(DSL.inline(1));
        return database.statement(
                sql -> sql.select(HEARTBEAT.CHECKED_THROUGH, DSL.coalesce(moved, false), DSL.field(lastLoss))
                        .from(HEARTBEAT, FEED)
                        .fetchSingle(mapping(Start::new)));
    }

    /** Opens a restore, unless one is being repaired. Returns whether it did. */
    public boolean recordLoss(String reason) {
        return new Heartbeats(database).whileLocked(sql -> Restores.openIf(sql, needed(), reason));
    }

    /** True also if another worker, or an earlier try, recorded the loss. */
    public boolean hasLoss() {
        return database.statement(sql -> sql.fetchExists(RESTORE, Restores.REPAIRING));
    }

    /** When the oldest payment that is pending or processing was accepted. */
    public Optional<Instant> oldestUnfinished() {
        return database.statement(OLDEST_UNFINISHED.call()::fetch).stream().findFirst();
    }

    public void beginRepair() {
        database.statement(Restores::beginRepair);
    }

    /** Lets money move again, and returns the new heartbeat. Empty if the check was no longer needed. */
    public Optional<Instant> finish(long held) {
        return new Heartbeats(database).whileLocked(sql -> {
            if (!LaneSwitches.finishCheck(sql, incarnation)) {
                return Optional.empty();
            }
            Restores.endRepair(sql, held);
            return Optional.of(Heartbeats.resume(sql));
        });
    }

    private String checker() {
        return incarnation + " " + worker;
    }

    private Condition needed() {
        return Routines.incarnation().eq(incarnation).andNot(Routines.isChecked());
    }
}
