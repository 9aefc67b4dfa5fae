package dev.payonce.core.payments;

import static dev.payonce.schema.generated.Tables.EVENT;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static java.util.stream.Collectors.toMap;
import static org.jooq.impl.DSL.any;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.lateral;
import static org.jooq.impl.DSL.noCondition;
import static org.jooq.impl.DSL.row;
import static org.jooq.impl.DSL.selectFrom;
import static org.jooq.impl.DSL.unnest;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.PaymentFilter.Position;
import dev.payonce.outbox.db.Database;
import dev.payonce.schema.generated.enums.PaymentStatus;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import org.jooq.Condition;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads payments and their timelines. */
public final class Payments {
    private final Database database;

    public Payments(Database database) {
        this.database = database;
    }

    /** Empty also if the payment is another account's. */
    public Optional<Payment> find(Caller caller, PaymentId id) {
        return database.statement(sql -> sql.fetchOptional(PAYMENT, PAYMENT.ID.eq(id.hash())))
                .filter(row -> row.getAccountSeq() == caller.accountSeq())
                .map(Payment::of);
    }

    public Map<PaymentId, Payment> byId(Collection<PaymentId> ids) {
        if (ids.isEmpty()) {
            return Map.of();
        }
        UUID[] hashes = ids.stream().map(PaymentId::hash).toArray(UUID[]::new);
        return database.statement(sql -> sql.fetch(PAYMENT, PAYMENT.ID.eq(any(hashes)))).stream()
                .map(Payment::of)
                .collect(toMap(Payment::id, payment -> payment));
    }

    /** The payment as it was at each of its events after a version, oldest first. */
    public List<Payment> timeline(Payment payment, int afterVersion, int limit) {
        return database.statement(sql -> sql.selectFrom(EVENT)
                .where(EVENT.PAYMENT_SEQ.eq(payment.seq()))
                // A later event may rest on columns that were read before it was written.
                .and(EVENT.VERSION.gt(afterVersion).and(EVENT.VERSION.le(payment.version())))
                .orderBy(EVENT.VERSION)
                .limit(limit)
                .fetch(event -> payment.asOf(event.getVersion(), Status.of(event.getStatus()), event.getOccurredAt())));
    }

    /** Newest first. It takes a page from the index run of each status and keeps the newest of them all. */
    public List<Payment> list(Caller caller, PaymentFilter filter, @Nullable Position after, int limit) {
        Table<?> statuses = unnest(statuses(filter)).as("statuses", "status");
        Table<?> page = lateral(selectFrom(PAYMENT)
                .where(PAYMENT.ACCOUNT_SEQ.eq(caller.accountSeq()))
                .and(PAYMENT.STATUS.eq(DSL.field(DSL.name("statuses", "status"), PaymentStatus.class)))
                .and(matches(caller, filter))
                .and(given(after, Payments::olderThan))
                .orderBy(PAYMENT.CREATED_AT.desc(), PAYMENT.SEQ.desc())
                .limit(inline(limit))
                .asTable(PAYMENT.getName()));
        return database.statement(sql -> sql.select(PAYMENT.fields())
                        .from(statuses, page)
                        .orderBy(PAYMENT.CREATED_AT.desc(), PAYMENT.SEQ.desc())
                        .limit(inline(limit))
                        .fetchInto(PAYMENT))
                .map(Payment::of);
    }

    private static PaymentStatus[] statuses(PaymentFilter filter) {
        if (filter.status() != null) {
            return new PaymentStatus[] {filter.status().stored()};
        }
        return filter.succeededFrom() != null || filter.succeededTo() != null
                ? new PaymentStatus[] {PaymentStatus.succeeded}
                : PaymentStatus.values();
    }

    /** Times are inlined, because the best index depends on how wide their range is. */
    private static Condition matches(Caller caller, PaymentFilter filter) {
        return DSL.and(
                given(filter.reference(), PAYMENT.REFERENCE::eq),
                given(filter.batch(), PAYMENT.BATCH::eq),
                given(filter.customer(), PAYMENT.CUSTOMER::eq),
                given(filter.gatewayReference(), PAYMENT.GATEWAY_REFERENCE::eq),
                given(
                        filter.idempotencyKey(),
                        key -> PAYMENT.ID.eq(PaymentId.of(caller, key).hash())),
                given(filter.createdFrom(), from -> PAYMENT.CREATED_AT.ge(inline(from))),
                given(filter.createdTo(), to -> PAYMENT.CREATED_AT.lt(inline(to))),
                given(filter.succeededFrom(), from -> PAYMENT.SUCCEEDED_AT.ge(inline(from))),
                given(
                        filter.succeededTo(),
                        to -> PAYMENT.SUCCEEDED_AT.lt(inline(to)).and(PAYMENT.CREATED_AT.lt(inline(to)))));
    }

    private static Condition olderThan(Position position) {
        return PAYMENT.CREATED_AT
                .le(position.createdAt())
                .and(row(PAYMENT.CREATED_AT, PAYMENT.SEQ).lt(position.createdAt(), position.seq()));
    }

    private static <T> Condition given(@Nullable T value, Function<T, Condition> condition) {
        return value == null ? noCondition() : condition.apply(value);
    }
}
