package dev.payonce.core.batches;

import static dev.payonce.schema.generated.Tables.BATCH_CANCEL;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Sums up the payments of an account that share a {@code batch}. */
public record BatchReports(Database database) {
    /** An outcome is added up only after this time, because the recent ones show how fast the batch is going. */
    private static final Duration RECENT = Duration.ofSeconds(30);

    /** The first outcomes come late, and then in a burst. */
    private static final Duration MIN_MEASURED = Duration.ofSeconds(5);

    public static final int MAX_RUNNING = 20;

    private static final int CHUNK = 5000;
    private static final Map<String, ?> BOUNDS = Map.of("RECENT", RECENT, "CHUNK", CHUNK, "MAX_BATCHES", MAX_RUNNING);
    private static final SqlFile<Long> ADD_UP = SqlFile.load(BatchReports.class, "add-up.sql", Long.class, BOUNDS);
    private static final SqlFile<Sum> SUMS =
            SqlFile.load(BatchReports.class, "report.sql", Sum.class, Status.SQL_CONSTANTS);
    private static final SqlFile<Running> RUNNING =
            SqlFile.load(BatchReports.class, "running.sql", Running.class, Status.SQL_CONSTANTS, BOUNDS);

    /** {@code failureCode} is empty unless the payments failed. */
    record Sum(Status status, String currency, String failureCode, long payments, long amount) {}

    /**
     * How far a batch has come.
     *
     * @param amounts by status and currency; of payments that succeeded, what was captured
     */
    public record Report(
            String batch,
            long total,
            Map<String, Long> counts,
            Map<String, Map<String, Long>> amounts,
            Map<String, Long> failuresByCode,
            @Nullable Instant canceledAt) {}

    /**
     * A batch's progress.
     *
     * @param succeeded includes authorized payments
     * @param unpaid failed or canceled
     * @param priority the rank of the least urgent of its other payments
     * @param recent the outcomes of the last {@code recentSeconds}, which begin after any pause or outage
     */
    public record Running(
            String accountId,
            String accountName,
            String batch,
            long total,
            long succeeded,
            long unpaid,
            int priority,
            long recent,
            double recentSeconds,
            double secondsScheduled) {
        public long done() {
            return succeeded + unpaid;
        }

        /** Whether it has gone on for long enough to tell its pace. */
        public boolean isMeasured() {
            return recentSeconds >= MIN_MEASURED.toSeconds();
        }

        /** At its recent pace, and at least until its last scheduled payment. Empty if neither is known. */
        public Optional<Duration> timeLeft() {
            double atPace =
                    isMeasured() && recent > 0 ? recentSeconds * (double) (total - done()) / (double) recent : 0;
            double seconds = Math.max(secondsScheduled, atPace);
            return seconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds((long) Math.ceil(seconds)));
        }
    }

    /** Empty if no payment has this batch. */
    public Optional<Report> of(Caller caller, String batch) {
        Map<String, Long> counts = new LinkedHashMap<>();
        Map<String, Map<String, Long>> amounts = new LinkedHashMap<>();
        for (Status status : Status.values()) {
            counts.put(status.toString(), 0L);
        }
        Map<String, Long> failures = new TreeMap<>();
        long total = 0;
        for (Sum sum : database.statement(sql ->
                SUMS.with("account", caller.accountSeq()).with("batch", batch).fetch(sql))) {
            total += sum.payments();
            counts.merge(sum.status().toString(), sum.payments(), Long::sum);
            amounts.computeIfAbsent(sum.status().toString(), _ -> new TreeMap<>())
                    .merge(sum.currency(), sum.amount(), Long::sum);
            if (!sum.failureCode().isEmpty()) {
                failures.merge(sum.failureCode(), sum.payments(), Long::sum);
            }
        }
        Instant canceledAt = database.statement(sql -> sql.fetchValue(
                BATCH_CANCEL.CANCELED_AT,
                BATCH_CANCEL.ACCOUNT_SEQ.eq(caller.accountSeq()).and(BATCH_CANCEL.BATCH.eq(batch))));
        return total == 0
                ? Optional.empty()
                : Optional.of(new Report(batch, total, counts, amounts, failures, canceledAt));
    }

    /** The batches that have payments without an outcome. Those that have been due the longest come first. */
    public List<Running> running() {
        return database.statement(RUNNING.call()::fetch);
    }

    /** Moves a chunk of outcomes into the totals, so that nobody reads them again. Returns whether there may be more. */
    public boolean addUpSome() {
        return database.statement(ADD_UP.call()::fetch).getFirst() == CHUNK;
    }
}
