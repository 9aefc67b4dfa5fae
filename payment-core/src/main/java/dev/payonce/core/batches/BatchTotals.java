package dev.payonce.core.batches;

import dev.payonce.platform.db.Database;
import java.time.Duration;

/** Keeps the sums of each batch's finished payments, so that nobody has to read those payments again. */
public final class BatchTotals {
    /** An outcome stays apart for this long, to show the batch's pace. */
    static final Duration RECENT = Duration.ofSeconds(30);

    private static final int CHUNK = 5000;

    // In the key's order, so that two workers wait for each other one way round.
    private static final String ADD_UP = """
            with taken as (
                delete from batch_outcome where ctid = any(array(
                    select ctid from batch_outcome where ended_at < now() - interval '%s'
                    order by ended_at limit %d for update skip locked))
                returning *),
            added as (
                insert into batch_total as total (account_seq, batch, status, currency, failure_code, payments, amount)
                select account_seq, batch, status, currency, failure_code, count(*), sum(amount) from taken
                group by 1, 2, 3, 4, 5 order by 1, 2, 3, 4, 5
                on conflict (account_seq, batch, status, currency, failure_code) do update
                set (payments, amount) = (total.payments + excluded.payments, total.amount + excluded.amount))
            select count(*) from taken
            """.formatted(RECENT, CHUNK);

    private final Database database;

    public BatchTotals(Database database) {
        this.database = database;
    }

    /** A query whose rows hold each payment of a batch once. It takes SQL for the account's seq and the batch. */
    static String parts(String account, String batch) {
        return """
                select status, currency, '' as failure_code, 1::bigint as payments, amount::bigint, updated_at as since
                from payment
                where account_seq = %1$s and batch = %2$s and status in ('pending', 'processing', 'unknown', 'authorized')
                union all
                select status, currency, failure_code, 1, amount, ended_at from batch_outcome
                where account_seq = %1$s and batch = %2$s
                union all
                select status, currency, failure_code, payments, amount, null from batch_total
                where account_seq = %1$s and batch = %2$s
                """.formatted(account, batch);
    }

    /** Moves a chunk of outcomes into the totals. Returns whether there may be more. */
    public boolean addUpSome() {
        return database.statement(sql -> sql.fetchSingle(ADD_UP)).get(0, int.class) == CHUNK;
    }
}
