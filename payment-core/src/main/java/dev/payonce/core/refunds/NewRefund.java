package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.REFUND;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.events.Announce;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.ArrayColumns;
import java.util.List;
import java.util.function.Function;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** A refund that is about to be booked: one that a client has asked for, or else one that was found at the gateway. */
record NewRefund(
        RefundId id,
        long paymentSeq,
        long amount,
        @Nullable String reason,
        @Nullable RefundRequest asked,
        @Nullable String gatewayReference) {
    private static final ArrayColumns<NewRefund> GIVEN = new ArrayColumns<NewRefund>()
            .and("id", "uuid", each -> each.id().hash())
            .and("payment_seq", "bigint", NewRefund::paymentSeq)
            .and("amount", "bigint", NewRefund::amount)
            .and("reason", "text", NewRefund::reason)
            .and("gateway_reference", "text", NewRefund::gatewayReference)
            .and("api_key_seq", "int", ifAsked(request -> request.caller().keySeq()))
            .and("idempotency_key", "text", ifAsked(RefundRequest::idempotencyKey))
            .and("fingerprint", "uuid", ifAsked(RefundRequest::fingerprint))
            .and("trace", "text", ifAsked(RefundRequest::trace));

    // A refund found at the gateway is booked apart. It has happened, whatever was reserved here at the time.
    private static final String INSERT = """
            with given as (select * from %s),
            created as (
                insert into refund (
                    id, payment_seq, amount, reason, gateway_reference, api_key_seq, idempotency_key, fingerprint,
                    status, payment_id, account_seq, currency)
                select id, payment_seq, amount, reason, gateway_reference, api_key_seq, idempotency_key, fingerprint,
                       case when idempotency_key is null then 'processing' else 'pending' end::payment_status, paid.*
                from given, lateral (
                    select id as payment_id, account_seq, currency from payment where seq = payment_seq limit 1) paid
                order by id
                on conflict do nothing
                returning *),
            reserved as (
                update payment
                set version = version + 1, updated_at = now(),
                    (amount_reserved, amount_outside) =
                        (select amount_reserved + coalesce(sum(amount) filter (where idempotency_key is not null), 0),
                                amount_outside + coalesce(sum(amount) filter (where idempotency_key is null), 0)
                         from created where payment_seq = payment.seq)
                where seq = any(array(select payment_seq from created))),
            announced as (%s),
            scheduled as (
                insert into outbox (id, kind, flow, priority, trace)
                select seq, 'refund', account_seq, case when idempotency_key is null then %d else %d end,
                       (select trace from given where given.id = created.id)
                from created)
            select %s from created refund
            """.formatted(
                    GIVEN.unnest("given"),
                    Announce.refunds("created", "'refund.created'"),
                    Priority.STATUS_CHECK.rank(),
                    Priority.INTERACTIVE.rank(),
                    JsonColumns.columns(REFUND));

    static NewRefund of(RefundRequest request, long amount) {
        return new NewRefund(request.id(), request.payment().seq(), amount, request.reason(), request, null);
    }

    /** Its own outbox row will follow it to its outcome. */
    static NewRefund found(RefundId id, long paymentSeq, GatewayRefund seen) {
        return new NewRefund(id, paymentSeq, seen.amount(), seen.reason(), null, seen.id());
    }

    /** Books those whose id is new, and returns them. The transaction must hold their payments' locks. */
    static List<Refund> book(DSLContext sql, List<NewRefund> refunds) {
        return refunds.isEmpty()
                ? List.of()
                : sql.resultQuery(INSERT, GIVEN.of(refunds)).coerce(REFUND).fetch(Refund::of);
    }

    private static Function<NewRefund, @Nullable Object> ifAsked(Function<RefundRequest, @Nullable Object> value) {
        return each -> each.asked == null ? null : value.apply(each.asked);
    }
}
