package dev.payonce.core.charges;

import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;
import java.util.Collection;
import org.jooq.DSLContext;

/** Has payments and refunds read from the gateway again. News from outside does no more than this. */
public final class StatusChecks {
    // Nothing can have happened to a payment that is not marked, and one that has failed or been canceled stays so.
    private static final String PAYMENTS = Outbox.wake(OutboxKind.payment, """
            select seq, account_seq from payment
            where seq = any(?::bigint[]) and marked and status not in ('failed', 'canceled')""");

    private static final String REFUNDS = Outbox.wake(
            OutboxKind.refund,
            "select seq, account_seq from refund where seq = any(?::bigint[]) and status <> 'failed'");

    private static final String WORK_OF_PAYMENT =
            "id = any(array(select seq from refund where payment_seq = ? union all select ?))";

    // Here and below, the odd forms keep the planner on the primary key.
    private static final String RETRY = Outbox.hurry(WORK_OF_PAYMENT + " and (failures > 0) is true");

    private static final String BEING_READ = """
            select from outbox
            where %s and priority = %d and (state::text <> 'waiting' or due_at <= now() or failures > 0)
            """.formatted(WORK_OF_PAYMENT, Priority.STATUS_CHECK.rank());

    private final Database database;

    public StatusChecks(Database database) {
        this.database = database;
    }

    public void payments(Collection<Long> seqs) {
        if (!seqs.isEmpty()) {
            database.statement(sql -> sql.execute(PAYMENTS, (Object) seqs.toArray(Long[]::new)));
        }
    }

    public void refunds(Collection<Long> seqs) {
        if (!seqs.isEmpty()) {
            database.statement(sql -> refunds(sql, seqs));
        }
    }

    /** Ends the wait after a failed try, of the payment and of its refunds. Returns how many were waiting. */
    public int retryNow(long paymentSeq) {
        return database.statement(sql -> sql.execute(RETRY, paymentSeq, paymentSeq));
    }

    /** Whether a look at the payment, or at one of its refunds, has yet to succeed. */
    public boolean isBeingRead(long paymentSeq) {
        return database.statement(sql -> sql.fetch(BEING_READ, paymentSeq, paymentSeq))
                .isNotEmpty();
    }

    public static int refunds(DSLContext sql, Collection<Long> seqs) {
        return sql.execute(REFUNDS, (Object) seqs.toArray(Long[]::new));
    }
}
