package dev.payonce.core.batches;

import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The batches that have payments without an outcome. */
public final class RunningBatches {
    private static final int MAX_BATCHES = 20;

    private static final String COUNT =
            """
            select account.id as account_id, account.name as account_name, batch, counts.*, seconds_scheduled
            from (
                select account.seq as owner, batch, min(greatest(open.created_at, scheduled_at)) as oldest,
                    greatest(0, extract(epoch from max(scheduled_at) - now())) as seconds_scheduled
                from account, unnest('{pending,processing,unknown}'::payment_status[]) wanted, lateral (
                    select batch, created_at, scheduled_at from payment
                    where account_seq = account.seq and status = wanted offset 0) open
                where batch is not null
                group by 1, 2 order by oldest limit %d) running,
                lateral (select id, name from account where seq = owner limit 1) account,
                lateral (
                    select sum(payments) as total,
                        coalesce(sum(payments) filter (where status in ('succeeded', 'authorized')), 0) as succeeded,
                        coalesce(sum(payments) filter (where status in ('failed', 'canceled')), 0) as unpaid,
                        count(*) filter (where status not in ('pending', 'processing', 'unknown')
                                           and since > now() - interval '%s')
                            / greatest(1, extract(epoch from least(interval '%2$s', now() - least(oldest, min(since)))))
                            as per_second
                    from (%s) parts) counts
            order by oldest
            """.formatted(MAX_BATCHES, BatchTotals.RECENT, BatchTotals.parts("owner", "running.batch"));

    /** How far one has come. The unpaid payments have failed or been canceled. */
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

        /** At its recent pace, and at least until its last scheduled payment. Empty if it is standing still. */
        public Optional<Duration> timeLeft() {
            double seconds = Math.max(secondsScheduled, perSecond == 0 ? 0 : (double) (total - done()) / perSecond);
            return seconds == 0 ? Optional.empty() : Optional.of(Duration.ofSeconds((long) Math.ceil(seconds)));
        }
    }

    private final Database database;

    public RunningBatches(Database database) {
        this.database = database;
    }

    /** Those that have been due the longest come first. */
    public List<Batch> list() {
        return database.statement(sql -> sql.fetch(COUNT)).into(Batch.class);
    }
}
