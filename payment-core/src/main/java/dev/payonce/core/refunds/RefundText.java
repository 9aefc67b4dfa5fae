package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.REFUND;

import dev.payonce.platform.db.SqlFile;
import java.util.List;
import org.jooq.DSLContext;
import org.jooq.Record2;
import org.jooq.impl.DSL;

/**
 * Erases the personal text of refunds, and changes nothing that the gateway is sent. A {@link GatewayReason} therefore
 * stays for as long as its refund may be sent again, and {@code write-refunds.sql} then removes it.
 */
public final class RefundText {
    private static final int REFUNDS_PER_COMMIT = 500;

    private static final SqlFile<Void> ERASE = SqlFile.load(RefundText.class, "erase-refunds.sql", Void.class);

    private RefundText() {}

    /** Part of a transaction that has locked the payments. Returns whether there may be more. */
    public static boolean eraseSome(DSLContext sql, List<Long> paymentSeqs) {
        List<Record2<Long, String>> refunds = sql.select(REFUND.SEQ, REFUND.REASON)
                .from(REFUND)
                .where(REFUND.PAYMENT_SEQ.eq(DSL.any(paymentSeqs.toArray(Long[]::new))), REFUND.ERASED.isFalse())
                .limit(DSL.inline(REFUNDS_PER_COMMIT))
                .fetch();
        if (!refunds.isEmpty()) {
            List<Long> withGatewayReason = refunds.stream()
                    .filter(refund -> GatewayReason.of(refund.value2()).isPresent())
                    .map(Record2::value1)
                    .toList();
            ERASE.with("seqs", refunds.stream().map(Record2::value1).toList())
                    .with("with_gateway_reason", withGatewayReason)
                    .execute(sql);
        }
        return refunds.size() == REFUNDS_PER_COMMIT;
    }
}
