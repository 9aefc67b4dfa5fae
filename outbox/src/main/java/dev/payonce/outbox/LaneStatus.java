package dev.payonce.outbox;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the gateway's lane as an operator sees it. */
public record LaneStatus(Database database) {
    private static final SqlFile<State> STATUS = SqlFile.load(LaneStatus.class, "lane-status.sql", State.class);
    private static final SqlFile<Delay> DELAYS = SqlFile.load(LaneStatus.class, "delays.sql", Delay.class);

    /**
     * The switches, the gateway's health and the work that waits.
     *
     * @param pausedAt null unless that pause is in force, as {@code bulkPausedAt} is
     * @param currentRate null if there is no limit
     * @param backlog the rows that are due, in flight or to be tried again
     * @param scheduled the rows that wait for their time
     * @param checking whether money is paused until a worker has checked that the database has lost no commits
     */
    public record State(
            @Nullable Instant pausedAt,
            @Nullable String pauseReason,
            @Nullable Instant bulkPausedAt,
            @Nullable String bulkPauseReason,
            int rate,
            @Nullable Double currentRate,
            @Nullable Instant downSince,
            @Nullable String lastError,
            long backlog,
            long scheduled,
            @Nullable Instant oldestDueAt,
            boolean checking) {}

    public State read() {
        return database.statement(STATUS.call()::fetch).getFirst();
    }

    /** Unlike the state, this counts no backlog. */
    public List<Delay> delays() {
        return database.statement(DELAYS.call()::fetch);
    }
}
