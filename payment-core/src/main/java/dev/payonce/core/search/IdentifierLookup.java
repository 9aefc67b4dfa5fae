package dev.payonce.core.search;

import static dev.payonce.core.Queries.lookup;
import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.select;

import dev.payonce.core.Ids;
import dev.payonce.core.events.EventId;
import dev.payonce.core.payments.Status;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;

/** Finds payments by a text that identifies one payment, or one in each account. */
final class IdentifierLookup {
    private IdentifierLookup() {}

    /** The payments' seqs. The text may be an id of ours or the gateway's, an idempotency key or a {@code unique_key}. */
    static List<Long> find(DSLContext sql, Condition accounts, String text) {
        // Idempotency keys have no index, so this computes the ids that the key would have in each account.
        Stream<UUID> ofKey = sql.fetchValues(select(ACCOUNT.ID).from(ACCOUNT).where(accounts)).stream()
                .flatMap(account -> Stream.of("payment", "refund").map(kind -> Ids.ofKey(account, kind, text)));
        var asId = Ids.parse("pay_", text)
                .or(() -> Ids.parse("re_", text))
                .or(() -> EventId.parse(text).map(EventId::subject));
        UUID[] ids = Stream.concat(asId.stream(), ofKey).toArray(UUID[]::new);
        Condition notUnpaid = DSL.not(Status.in(PAYMENT.STATUS, Status.UNPAID));
        return sql.fetchValues(select(PAYMENT.SEQ)
                .from(
                        ACCOUNT,
                        lookup(PAYMENT, PAYMENT.ACCOUNT_SEQ.eq(ACCOUNT.SEQ), PAYMENT.UNIQUE_KEY.eq(text), notUnpaid))
                .where(accounts)
                .union(select(PAYMENT.SEQ).from(PAYMENT).where(PAYMENT.ID.eq(any(ids))))
                .union(select(PAYMENT.SEQ).from(PAYMENT).where(PAYMENT.GATEWAY_REFERENCE.eq(text)))
                .union(select(REFUND.PAYMENT_SEQ).from(REFUND).where(REFUND.ID.eq(any(ids))))
                .union(select(REFUND.PAYMENT_SEQ).from(REFUND).where(REFUND.GATEWAY_REFERENCE.eq(text))));
    }
}
