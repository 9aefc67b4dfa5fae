package dev.payonce.core.batches;

import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The batches that have payments without an outcome. */
public record RunningBatches(Database database) {
    private static final int MAX_BATCHES = 20;
    private static final SqlFile<Batch> RUNNING = SqlFile.load(
            RunningBatches.class,
            "running.sql",
            Batch.class,
            Status.SQL_CONSTANTS,
            Map.of("MAX_BATCHES", MAX_BATCHES, "RECENT", BatchReports.RECENT));

    /** A batch's progress. {@code succeeded} includes authorized payments, and {@code unpaid} is failed or canceled. */
    public record Batch(
            String accountId,
            String accountName,
            String batch,
            long total,
            long succeeded,
            long unpaid,
            double perSecond,
            double secondsScheduled) {
        public long done() {
            return succeeded + unpaid;
        }

        /** At its recent rate, and at least until its last scheduled payment. Empty if it makes no progress. */
        public Optional<Duration> timeLeft() {
            double seconds = Math.max(secondsScheduled, perSecond == 0 ? 0 : (double) (total - done()) / perSecond);
            return seconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds((long) Math.ceil(seconds)));
        }
    }

    /** Those that have been due the longest come first. */
    public List<Batch> list() {
        return database.statement(RUNNING.call()::fetch);
    }
}
