package dev.payonce.core.search;

import static dev.payonce.core.Queries.lookup;
import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import dev.payonce.core.Ids;
import dev.payonce.core.events.EventId;
import dev.payonce.core.payments.Status;
import dev.payonce.schema.generated.enums.PaymentStatus;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record2;
import org.jooq.Select;
import org.jooq.SelectOrderByStep;
import org.jooq.SortField;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Queries for the payments of some accounts in some statuses. In every index for lists, the payments of one account in
 * one status form a <i>range</i> that is sorted by creation time. A page is merged from the newest rows of each range,
 * so its cost does not grow with their length.
 *
 * <p>Subqueries take the name {@code payment}, so that the generated columns refer to them.
 *
 * @param time the creation time, or else the time of success, by which one index sorts each account's payments
 */
record IndexRanges(Condition accounts, List<PaymentStatus> statuses, Field<Instant> time) {
    /** How many payments one page may read in order to filter them. The ranges share this number evenly. */
    private static final int MAX_SCANNED = 10_000;

    private static final int MIN_SCANNED_PER_RANGE = 20;

    private static final Field<Integer> RANGE_ACCOUNT = DSL.field(DSL.name("range_account"), Integer.class);
    private static final Field<PaymentStatus> RANGE_STATUS = DSL.field(DSL.name("range_status"), PaymentStatus.class);

    static List<SortField<?>> newestFirst(Field<Instant> time) {
        return List.of(time.desc(), PAYMENT.SEQ.desc());
    }

    /** The seq and time of the newest {@code count} matches, among others and in no order. */
    Select<Record2<Long, Instant>> newest(Condition wanted, int count) {
        // Only the ranges whose first rows are the newest can contribute to the page.
        var ranges = DSL.name("ranges")
                .asMaterialized(rangesWith(newestOfRange(wanted, 1))
                        .orderBy(newestFirst(time))
                        .limit(inline(count)));
        // A row cannot be in the page if a page's worth of others is newer, so a short sample gives a lower bound.
        Field<Instant> cutoff = DSL.field(select(time)
                .from(ranges, newestOfRange(wanted, (int) Math.sqrt(count) + 1))
                .orderBy(newestFirst(time))
                .limit(inline(count), inline(1)));
        Condition recentEnough = time.ge(DSL.coalesce(cutoff, inline(Instant.EPOCH)));
        return DSL.with(ranges).select(PAYMENT.SEQ, time).from(ranges, newestOfRange(wanted.and(recentEnough), count));
    }

    /** The same for the matches among a few known payments. */
    Select<Record2<Long, Instant>> among(List<Long> seqs, Condition wanted) {
        return select(PAYMENT.SEQ, time)
                .from(lookup(PAYMENT, PAYMENT.SEQ.eq(any(seqs.toArray(Long[]::new)))))
                .where(PAYMENT.ACCOUNT_SEQ.eq(
                        any(DSL.array(select(ACCOUNT.SEQ).from(ACCOUNT).where(accounts)))))
                .and(PAYMENT.STATUS.eq(any(statusArray())))
                .and(wanted);
    }

    /** Payments' seqs, by an id of ours or the gateway's, an idempotency key or a {@code unique_key}. */
    List<Long> identifiedBy(DSLContext sql, String text) {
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

    /** The creation time back to which one page may scan the matches. Null if they are few enough to scan them all. */
    @Nullable
    Instant scanLimit(DSLContext sql, Condition indexed) {
        var ranges = DSL.name("ranges").asMaterialized(rangesWith(rowOfRange(indexed, inline(0))));
        Field<Integer> share = inline(MAX_SCANNED).div(DSL.greatest(inline(1), DSL.count()));
        Field<Integer> depth = DSL.field(
                select(DSL.greatest(inline(MIN_SCANNED_PER_RANGE), share)).from(ranges));
        return sql.fetchValue(DSL.with(ranges).select(DSL.max(time)).from(ranges, rowOfRange(indexed, depth)));
    }

    private SelectOrderByStep<Record2<Integer, PaymentStatus>> rangesWith(Table<?> firstRow) {
        var owners = select(ACCOUNT.SEQ.as(RANGE_ACCOUNT)).from(ACCOUNT).where(accounts);
        return select(RANGE_ACCOUNT, RANGE_STATUS)
                .from(owners, DSL.unnest(statusArray()).as("statuses", RANGE_STATUS.getName()), firstRow);
    }

    private Field<PaymentStatus[]> statusArray() {
        return DSL.val(
                statuses.toArray(PaymentStatus[]::new),
                PAYMENT.STATUS.getDataType().array());
    }

    private Table<?> newestOfRange(Condition wanted, int count) {
        return DSL.lateral(
                range(wanted).orderBy(newestFirst(time)).limit(inline(count)).asTable(PAYMENT));
    }

    private Table<?> rowOfRange(Condition wanted, Field<Integer> offset) {
        return DSL.lateral(
                range(wanted).orderBy(time.desc()).limit(offset, inline(1)).asTable(PAYMENT));
    }

    private SelectOrderByStep<Record2<Long, Instant>> range(Condition wanted) {
        // The status would let the planner choose the index by creation time, and sort all that it has.
        Condition status = time.equals(PAYMENT.SUCCEEDED_AT) ? time.isNotNull() : PAYMENT.STATUS.eq(RANGE_STATUS);
        return select(PAYMENT.SEQ, time).from(PAYMENT).where(PAYMENT.ACCOUNT_SEQ.eq(RANGE_ACCOUNT), status, wanted);
    }
}
