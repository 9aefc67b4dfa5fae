package dev.payonce.core.batches;

import static dev.payonce.schema.generated.Tables.BATCH_CANCEL;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.store.Cancellations;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.Optional;
import org.jooq.impl.DSL;

/** Cancels the payments of an account that share a {@code batch}. */
public final class Batches {
    private static final String BAR = """
            insert into batch_cancel (account_seq, batch, canceled_at)
            select ?, ?, clock_timestamp() where exists (select from payment where account_seq = ? and batch = ?)
            on conflict (account_seq, batch) do update set canceled_at = excluded.canceled_at, swept = false
            returning canceled_at
            """;

    // The heads of three runs of an index. An authorization leaves its run once its void has been asked for.
    private static final String STOPPABLE =
            """
            select seq from (select {0}::int as account, {1}::text collate "C" as name, {2}::timestamptz as until) given, lateral (
                select * from (
                    select seq from payment where %1$s and status = 'pending' and not marked order by created_at %%1$s) a
                union all select * from (
                    select seq from payment where %1$s and status = 'processing' and not marked order by created_at %%1$s) b
                union all select * from (
                    select seq from payment where %1$s and status = 'authorized' and requested is null
                    order by created_at %%1$s) c) runs
            limit %2$d
            """.formatted("account_seq = account and batch = name and created_at <= until", Cancellations.CHUNK);

    private static final String SWEEP = STOPPABLE.formatted("for no key update skip locked");

    // An accept that began before the cancel has committed or timed out within this time.
    private static final String SWEPT = """
            update batch_cancel set swept = true
            where not exists (%s) and (account_seq, batch, canceled_at) = ({0}, {1}, {2}::timestamptz) and canceled_at < now() - interval '10 seconds'
            """.formatted(STOPPABLE.formatted(""));

    private final Database database;

    public Batches(Database database) {
        this.database = database;
    }

    /**
     * Returns once no payment that the batch has so far can be marked any more. It cancels the first chunks itself, so
     * a small batch is done at once, and leaves the rest to {@link #sweepSome}.
     */
    public void cancel(Caller caller, String batch, int chunks) {
        int account = caller.accountSeq();
        Optional<Instant> canceledAt = database.transaction(sql -> {
            Cancellations.refuseUnlessChecked(sql);
            sql.execute("select close_gate()");
            return sql.resultQuery(BAR, account, batch, account, batch)
                    .coerce(BATCH_CANCEL.CANCELED_AT)
                    .fetchOptional(BATCH_CANCEL.CANCELED_AT);
        });
        boolean more = canceledAt.isPresent();
        for (int chunk = 0; more && chunk < chunks; chunk++) {
            more = sweep(account, batch, canceledAt.orElseThrow());
        }
    }

    /** Cancels a chunk of each batch whose cancel is unfinished. Returns whether there may be more. */
    public boolean sweepSome() {
        boolean more = false;
        for (var row : database.statement(sql -> sql.selectFrom(BATCH_CANCEL)
                .where("not swept")
                .orderBy(BATCH_CANCEL.CANCELED_AT)
                .limit(DSL.inline(100))
                .fetch())) {
            if (sweep(row.getAccountSeq(), row.getBatch(), row.getCanceledAt())) {
                more = true;
            } else {
                database.statement(sql -> sql.execute(
                        SWEPT,
                        row.getAccountSeq(),
                        row.getBatch(),
                        row.getCanceledAt().toString()));
            }
        }
        return more;
    }

    private boolean sweep(int account, String batch, Instant canceledAt) {
        return database.transaction(sql -> Cancellations.cancel(
                        sql,
                        sql.fetch(SWEEP, account, batch, canceledAt.toString()).getValues(0, Long.class)))
                == Cancellations.CHUNK;
    }
}
