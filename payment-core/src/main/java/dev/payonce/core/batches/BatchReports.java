package dev.payonce.core.batches;

import static dev.payonce.schema.generated.Tables.BATCH_CANCEL;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Sums up the payments of an account that share a {@code batch}.  */
public final class BatchReports {
    private static final String SUMS = """
            select status, currency, nullif(failure_code, ''), sum(payments), sum(amount) from (%s) parts
            group by 1, 2, 3
            """.formatted(BatchTotals.parts("{0}", "{1}"));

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

    private final Database database;

    public BatchReports(Database database) {
        this.database = database;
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
        for (var row : database.statement(sql -> sql.fetch(SUMS, DSL.val(caller.accountSeq()), DSL.val(batch)))) {
            String status = row.get(0, String.class);
            String code = row.get(2, String.class);
            long count = row.get(3, long.class);
            total += count;
            counts.merge(status, count, Long::sum);
            amounts.computeIfAbsent(status, _ -> new TreeMap<>())
                    .merge(row.get(1, String.class), row.get(4, long.class), Long::sum);
            if (code != null) {
                failures.merge(code, count, Long::sum);
            }
        }
        Instant canceledAt = database.statement(sql -> sql.fetchValue(
                BATCH_CANCEL.CANCELED_AT,
                BATCH_CANCEL.ACCOUNT_SEQ.eq(caller.accountSeq()).and(BATCH_CANCEL.BATCH.eq(batch))));
        return total == 0
                ? Optional.empty()
                : Optional.of(new Report(batch, total, counts, amounts, failures, canceledAt));
    }
}
