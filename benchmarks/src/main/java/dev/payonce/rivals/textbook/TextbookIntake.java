package dev.payonce.rivals.textbook;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.payments.Acceptance;
import dev.payonce.core.payments.Intake;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Submission;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;
import java.util.Optional;
import org.jooq.DSLContext;

/** One transaction for each payment. It stores only the fields that the benchmarks send. */
final class TextbookIntake implements Intake {
    private static final String INSERT_EVENT = """
            insert into event select (payment_event(payment.*, 'payment.created', (select transaction_number()))).*
            from payment where seq = ?
            """;

    private final Database database;
    private final Payments payments;

    TextbookIntake(Database database, Payments payments) {
        this.database = database;
        this.payments = payments;
    }

    @Override
    public Acceptance accept(Submission submission) {
        return database.transaction(sql -> insert(sql, submission))
                .orElseGet(() -> submission.against(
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
                .set(PAYMENT.MANUAL, request.manual())
                .set(PAYMENT.CURRENCY, request.money().currency().getCurrencyCode())
                .set(PAYMENT.IDEMPOTENCY_KEY, submission.idempotencyKey())
                .set(PAYMENT.PAYMENT_METHOD, request.paymentMethod())
                .onConflict(PAYMENT.ID)
                .doNothing()
                .returningResult(PAYMENT.SEQ, PAYMENT.CREATED_AT)
                .fetchOne();
        if (created == null) {
            return Optional.empty();
        }
        long seq = created.value1();
        sql.execute(INSERT_EVENT, seq);
        sql.insertInto(OUTBOX)
                .set(OUTBOX.ID, seq)
                .set(OUTBOX.KIND, OutboxKind.payment)
                .set(OUTBOX.FLOW, submission.caller().accountSeq())
                .set(OUTBOX.PRIORITY, (short) (request.bulk() ? Priority.BULK : Priority.INTERACTIVE).rank())
                .execute();
        return Optional.of(submission.created(seq, created.value2(), null));
    }
}
