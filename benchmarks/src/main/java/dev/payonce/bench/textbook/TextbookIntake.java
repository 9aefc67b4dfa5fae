package dev.payonce.bench.textbook;

import static dev.payonce.schema.generated.Tables.EVENT;
import static dev.payonce.schema.generated.Tables.OUTBOX;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.core.payments.Submission;
import dev.payonce.outbox.db.Database;
import java.util.Optional;
import org.jooq.DSLContext;

/** One transaction for each payment. */
final class TextbookIntake implements Intake {
    private final Database database;
    private final Payments payments;

    TextbookIntake(Database database, Payments payments) {
        this.database = database;
        this.payments = payments;
    }

    @Override
    public Acceptance accept(Submission submission) {
        return database.transaction(sql -> insert(sql, submission))
                .orElseGet(() -> submission.met(
                        payments.find(submission.caller(), submission.id()).orElseThrow()));
    }

    private static Optional<Acceptance> insert(DSLContext sql, Submission submission) {
        PaymentRequest request = submission.request();
        var created = sql.insertInto(PAYMENT)
                .set(PAYMENT.ID, submission.id().hash())
                .set(PAYMENT.FINGERPRINT, submission.fingerprint())
                .set(PAYMENT.ACCOUNT_SEQ, submission.caller().accountSeq())
                .set(PAYMENT.API_KEY_SEQ, submission.caller().keySeq())
                .set(PAYMENT.AMOUNT, request.money().amount())
                .set(PAYMENT.BULK, request.bulk())
                .set(PAYMENT.CURRENCY, request.money().currency().getCurrencyCode())
                .set(PAYMENT.IDEMPOTENCY_KEY, submission.idempotencyKey())
                .set(PAYMENT.PAYMENT_METHOD, request.paymentMethod())
                .set(PAYMENT.CUSTOMER, request.customer())
                .set(PAYMENT.DESCRIPTION, request.description())
                .set(PAYMENT.REFERENCE, request.reference())
                .set(PAYMENT.BATCH, request.batch())
                .set(PAYMENT.METADATA, request.storedMetadata())
                .onConflict(PAYMENT.ID)
                .doNothing()
                .returningResult(PAYMENT.SEQ, PAYMENT.CREATED_AT)
                .fetchOne();
        if (created == null) {
            return Optional.empty();
        }
        long seq = created.value1();
        sql.insertInto(EVENT)
                .set(EVENT.PAYMENT_SEQ, seq)
                .set(EVENT.OCCURRED_AT, Times.NOW)
                .set(EVENT.VERSION, 1)
                .set(EVENT.STATUS, Status.PENDING.stored())
                .execute();
        sql.insertInto(OUTBOX)
                .set(OUTBOX.SUBJECT, seq)
                .set(OUTBOX.PRIORITY, (short) request.priority().rank())
                .execute();
        return Optional.of(submission.created(seq, created.value2()));
    }
}
