package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.REFUND;

import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** A refund that is about to be stored: one that a client has asked for, or else one that was found at the gateway. */
record NewRefund(
        RefundId id,
        long paymentSeq,
        long amount,
        @Nullable String reason,
        @Nullable RefundRequest asked,
        @Nullable String gatewayReference) {
    private static final ArrayColumns<NewRefund> GIVEN = new ArrayColumns<NewRefund>()
            .and("id", each -> each.id().hash())
            .and("payment_seq", NewRefund::paymentSeq)
            .and("amount", NewRefund::amount)
            .and("reason", NewRefund::reason)
            .and("gateway_reference", NewRefund::gatewayReference)
            .and(
                    "api_key_seq",
                    ifAsked(request ->
                            request.caller().hasKey() ? request.caller().keySeq() : null))
            .and("idempotency_key", ifAsked(RefundRequest::idempotencyKey))
            .and("fingerprint", ifAsked(RefundRequest::fingerprint))
            .and("trace", ifAsked(RefundRequest::trace))
            .and(
                    "sends_reason",
                    ifAsked(request -> GatewayReason.of(request.reason()).isPresent()));

    private static final SqlFile<RefundRecord> ACCEPT = SqlFile.load(
            NewRefund.class, "accept-refunds.sql", RefundRecord.class, Outbox.SQL_CONSTANTS, Map.of("COLUMNS", REFUND));

    static NewRefund of(RefundRequest request, long amount) {
        return new NewRefund(request.id(), request.payment().seq(), amount, request.reason(), request, null);
    }

    /** Its own outbox row will follow it to its outcome. */
    static NewRefund found(RefundId id, long paymentSeq, GatewayRefund seen) {
        return new NewRefund(id, paymentSeq, seen.amount(), seen.reason(), null, seen.id());
    }

    /** Stores those whose id is new, and returns them. The transaction must have locked their payments. */
    static List<Refund> insert(DSLContext sql, List<NewRefund> refunds) {
        return refunds.isEmpty()
                ? List.of()
                : ACCEPT.with(GIVEN, refunds).fetch(sql).stream()
                        .map(Refund::of)
                        .toList();
    }

    private static Function<NewRefund, @Nullable Object> ifAsked(Function<RefundRequest, @Nullable Object> value) {
        return each -> each.asked == null ? null : value.apply(each.asked);
    }
}
