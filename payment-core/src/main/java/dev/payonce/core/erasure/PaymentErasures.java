package dev.payonce.core.erasure;

import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.store.PaymentText;
import dev.payonce.core.refunds.RefundText;
import dev.payonce.platform.db.Database;
import java.util.List;
import java.util.stream.Gatherers;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/**
 * Erases payments in any status. A payment gets its {@code erased_at} in the commit that removes the last of its text,
 * and no writer adds text to it after that.
 */
public record PaymentErasures(Database database) {
    /** Few enough that nobody waits for their locks, even if each has the most text that a request can carry. */
    private static final int PAYMENTS_PER_COMMIT = 100;

    /** Returns the payment as it is afterwards. */
    public Payment erase(Payment payment) {
        erase(List.of(payment.seq()));
        return new Payments(database).bySeq(payment.seq()).orElseThrow();
    }

    void erase(List<Long> seqs) {
        for (List<Long> some :
                seqs.stream().gather(Gatherers.windowFixed(PAYMENTS_PER_COMMIT)).toList()) {
            boolean finished = false;
            while (!finished) {
                finished = database.transaction(sql -> eraseSome(sql, some));
            }
        }
    }

    /** False if the payments have more versions or refunds than one commit takes. */
    private static boolean eraseSome(DSLContext sql, List<Long> seqs) {
        List<Long> locked = sql.select(PAYMENT.SEQ)
                .from(PAYMENT)
                .where(PAYMENT.SEQ.eq(DSL.any(seqs.toArray(Long[]::new))), PAYMENT.ERASED_AT.isNull())
                .orderBy(PAYMENT.SEQ)
                .forNoKeyUpdate()
                .fetch(PAYMENT.SEQ);
        if (locked.isEmpty()) {
            return true;
        }
        if (PaymentText.eraseSomeOldMetadata(sql, locked) || RefundText.eraseSome(sql, locked)) {
            return false;
        }
        PaymentText.erase(sql, locked);
        return true;
    }
}
