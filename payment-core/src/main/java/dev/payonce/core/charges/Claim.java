package dev.payonce.core.charges;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.money.Money;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Priority;
import java.util.List;
import org.jooq.Field;
import org.jooq.Record;

/**
 * A leased outbox row with its payment. The payment is decoded only when asked for, so one that cannot be decoded
 * fails its own attempt and not the claims beside it.
 */
public final class Claim {
    /** The columns of the row that a claim is made from. */
    public static final List<Field<?>> COLUMNS = List.of(
            OUTBOX.ID,
            OUTBOX.ATTEMPT,
            OUTBOX.SUBJECT,
            PAYMENT.ID,
            PAYMENT.AMOUNT,
            PAYMENT.CURRENCY,
            PAYMENT.PAYMENT_METHOD,
            PAYMENT.CUSTOMER,
            PAYMENT.BULK,
            PAYMENT.STATUS,
            PAYMENT.CREATE_ROUND,
            PAYMENT.GATEWAY_REFERENCE,
            PAYMENT.MARKED,
            PAYMENT.FAILURE);

    private final Record row;
    private final Lease lease;
    private final long paymentSeq;

    public Claim(Record row) {
        this.row = row;
        this.lease = new Lease(row.get(OUTBOX.ID), row.get(OUTBOX.ATTEMPT));
        this.paymentSeq = row.get(OUTBOX.SUBJECT);
    }

    public Lease lease() {
        return lease;
    }

    public long paymentSeq() {
        return paymentSeq;
    }

    public Order order() {
        if (row.get(PAYMENT.ID) == null) {
            throw new IllegalStateException("The outbox row names no payment.");
        }
        return new Order(
                new PaymentId(row.get(PAYMENT.ID)),
                Money.of(row.get(PAYMENT.AMOUNT), row.get(PAYMENT.CURRENCY)),
                row.get(PAYMENT.PAYMENT_METHOD),
                row.get(PAYMENT.CUSTOMER));
    }

    /** As it stood when the row was claimed. */
    public Progress progress() {
        return new Progress(
                Status.of(row.get(PAYMENT.STATUS)),
                row.get(PAYMENT.CREATE_ROUND),
                row.get(PAYMENT.GATEWAY_REFERENCE),
                row.get(PAYMENT.MARKED),
                Failure.of(row.get(PAYMENT.FAILURE)));
    }

    /** The priority that the client asked for. */
    Priority priority() {
        return row.get(PAYMENT.BULK) ? Priority.BULK : Priority.INTERACTIVE;
    }
}
