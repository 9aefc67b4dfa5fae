package dev.payonce.core.payments;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.events.Announce;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;

/** Stops payments without a call to the gateway: it ends those that are not marked, and asks for voids. */
public final class Cancellations {
    /** Rows in one commit of a sweep: few enough that nobody waits for their locks, nor the feed for the commit. */
    public static final int CHUNK = 500;

    /** Whether a payment can still be canceled or voided. One that a restore holds can, even if it is marked. */
    private static final String STOPPABLE = """
            requested is null and (select is_checked())
            and (status = 'authorized' or (status in ('pending', 'processing', 'unknown')
                                           and (not marked or created_at < (select held_before()))))""";

    /** A payment that has an intent keeps its outbox row, for a worker to cancel that intent. */
    private static final String FINISH_OR_WAKE =
            """
            finished as (delete from outbox where id = any(array(select seq from altered where gateway_reference is null))),
            woken as (%s)
            select seq from altered
            """.formatted(Outbox.wake(OutboxKind.payment, "select * from altered where gateway_reference is not null"));

    private static final String EXPIRE = """
            with altered as (
                update payment set version = version + 1, updated_at = now(), status = 'failed', failure = ?::json
                where seq = any(array(
                    select seq from payment
                    where expires_at <= now() and not marked and status in ('pending', 'processing')
                      and (select is_checked())
                    order by expires_at limit %d for no key update skip locked))
                returning %s),
            announced as (%s),
            %s
            """.formatted(
                    CHUNK, Announce.PAYMENT_COLUMNS, Announce.payments("altered", "'payment.failed'"), FINISH_OR_WAKE);

    private final Database database;

    public Cancellations(Database database) {
        this.database = database;
    }

    /**
     * A statement that cancels those of a query's payments that can be stopped, and returns their seqs. The query, or
     * the transaction, must lock them. A marked one is only asked to stop, since it may yet be charged.
     */
    public static String cancel(String chosen) {
        return """
                with chosen as materialized (%s),
                altered as (
                    update payment set version = version + 1, updated_at = now(), requested = 'cancel',
                        status = case when marked then status else 'canceled' end
                    where seq = any(array(select seq from chosen)) and (%s) is true
                    returning marked, %s),
                announced as (%s),
                %s
                """.formatted(
                chosen,
                STOPPABLE,
                Announce.PAYMENT_COLUMNS,
                Announce.payments("altered", "case when marked then 'payment.updated' else 'payment.canceled' end"),
                FINISH_OR_WAKE);
    }

    /**
     * Fails a chunk of the payments that have expired, so that none waits behind a backlog or a pause to be told so.
     * Returns whether there may be more.
     */
    public boolean expireSome() {
        return database.statement(sql -> sql.fetch(EXPIRE, JsonColumns.json(Failure.EXPIRED)))
                        .size()
                == CHUNK;
    }
}
