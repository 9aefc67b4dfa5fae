package dev.payonce.core.charges;

import static dev.payonce.schema.generated.Tables.FAILED_TRY;
import static dev.payonce.schema.generated.Tables.OUTBOX;
import static dev.payonce.schema.generated.Tables.REFUND;

import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Instant;
import java.util.Collection;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.QuantifiedSelect;
import org.jooq.Record1;
import org.jooq.impl.DSL;

/** Has payments and refunds read from the gateway again. An event from the gateway causes no more than this. */
public record StatusChecks(Database database) {
    private static final SqlFile<Long> REQUEST = SqlFile.load(
            StatusChecks.class, "request-status-checks.sql", Long.class, Outbox.SQL_CONSTANTS, Status.SQL_CONSTANTS);

    /** Adding zero keeps the planner on the primary key, and off the index of failing rows. */
    private static final Condition HAS_FAILED = OUTBOX.FAILURES.plus(0).gt(0);

    /** The seqs are those of payments or of refunds, which one sequence numbers. */
    public void request(Collection<Long> seqs) {
        if (!seqs.isEmpty()) {
            database.statement(sql -> request(sql, seqs));
        }
    }

    public static int request(DSLContext sql, Collection<Long> seqs) {
        return REQUEST.with("seqs", seqs).fetch(sql).size();
    }

    /** Ends the wait after a failed try, of the payment and of its refunds. Returns how many were waiting. */
    public int retryNow(long paymentSeq) {
        return new Outbox(database).makeDueIfWaiting(workOf(paymentSeq).and(HAS_FAILED));
    }

    /** Whether a status check of the payment, or of one of its refunds, has yet to succeed. */
    public boolean isBeingRead(long paymentSeq) {
        return database.statement(sql -> sql.fetchExists(
                OUTBOX,
                workOf(paymentSeq),
                OUTBOX.PRIORITY.eq((short) Priority.STATUS_CHECK.rank()),
                DSL.or(Outbox.IS_WAITING.not(), OUTBOX.DUE_AT.le(DSL.currentInstant()), HAS_FAILED)));
    }

    /** Whether a try at the payment, or at one of its refunds, has failed since that time. */
    public boolean hasFailedSince(long paymentSeq, Instant time) {
        return database.statement(sql -> sql.fetchExists(
                FAILED_TRY, FAILED_TRY.SUBJECT.eq(withItsRefunds(paymentSeq)), FAILED_TRY.TRIED_AT.ge(time)));
    }

    private static Condition workOf(long paymentSeq) {
        return OUTBOX.ID.eq(withItsRefunds(paymentSeq));
    }

    private static QuantifiedSelect<Record1<Long>> withItsRefunds(long paymentSeq) {
        var refunds = DSL.select(REFUND.SEQ).from(REFUND).where(REFUND.PAYMENT_SEQ.eq(paymentSeq));
        return DSL.any(DSL.arrayAppend(DSL.array(refunds), paymentSeq));
    }
}
