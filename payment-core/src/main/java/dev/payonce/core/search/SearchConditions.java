package dev.payonce.core.search;

import static dev.payonce.core.Queries.interval;
import static dev.payonce.core.Queries.withoutIndex;
import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.API_KEY;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import dev.payonce.core.ListPosition;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.schema.generated.enums.PaymentStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jooq.types.DayToSecond;
import org.jspecify.annotations.Nullable;

/**
 * Search criteria as SQL conditions, grouped by how an index can serve them.
 *
 * @param period the bounds on time, which every index for lists serves
 * @param indexed conditions that each have an index of their own. Those that usually match few payments come first
 * @param unindexed conditions that no index serves
 */
record SearchConditions(IndexRanges ranges, Condition period, List<Condition> indexed, List<Condition> unindexed) {
    static SearchConditions of(SearchCriteria criteria, @Nullable ListPosition after) {
        PaymentFilter filter = criteria.filter();
        return new SearchConditions(
                new IndexRanges(accounts(criteria), statuses(filter), PAYMENT.CREATED_AT),
                period(filter, after),
                present(
                        ifSet(filter.gatewayReference(), PAYMENT.GATEWAY_REFERENCE::eq),
                        ifSet(filter.idempotencyKey(), PAYMENT.IDEMPOTENCY_KEY::eq),
                        ifSet(filter.reference(), PAYMENT.REFERENCE::eq),
                        ifSet(filter.customer(), PAYMENT.CUSTOMER::eq),
                        ifSet(filter.batch(), PAYMENT.BATCH::eq)),
                present(ifSet(criteria.apiKeyId(), id -> PAYMENT.API_KEY_SEQ.eq(ofKey(API_KEY.SEQ, id)))));
    }

    /** For criteria that {@link SearchCriteria#isOnlyBySuccess}. The position is one in the order of success. */
    static SearchConditions bySuccess(SearchCriteria criteria, @Nullable ListPosition after) {
        Condition period = DSL.and(present(
                ifSet(after, position -> position.isAfter(PAYMENT.SUCCEEDED_AT, PAYMENT.SEQ)),
                ifSet(criteria.filter().succeededFrom(), PAYMENT.SUCCEEDED_AT::ge),
                ifSet(criteria.filter().succeededTo(), PAYMENT.SUCCEEDED_AT::lt)));
        var ranges = new IndexRanges(accounts(criteria), List.of(PaymentStatus.succeeded), PAYMENT.SUCCEEDED_AT);
        return new SearchConditions(ranges, period, List.of(), List.of());
    }

    static Condition accounts(SearchCriteria criteria) {
        return DSL.and(present(
                ifSet(criteria.accountId(), ACCOUNT.ID::eq),
                ifSet(criteria.apiKeyId(), id -> ACCOUNT.SEQ.eq(ofKey(API_KEY.ACCOUNT_SEQ, id)))));
    }

    Condition all() {
        return period.and(DSL.and(indexed)).and(DSL.and(unindexed));
    }

    /** {@code stopsAt} is the creation time at which a page ends even if it is not full, or null if there is none. */
    record Scan(Condition condition, @Nullable Instant stopsAt) {}

    /**
     * Where no single index covers the conditions, a page reads a bounded stretch of one index and filters those rows.
     * This picks the index whose stretch reaches furthest back in time, since its condition is the most selective. An
     * index for each pair of columns, or on the API key, would slow down every payment.
     */
    Scan chooseScan(DSLContext sql) {
        if (indexed.size() <= 1 && unindexed.isEmpty()) {
            return new Scan(all(), null);
        }
        Condition filter = period.and(withoutIndex(DSL.and(indexed).and(DSL.and(unindexed))));
        Condition best = DSL.noCondition();
        Instant furthest = Instant.MAX;
        for (Condition candidate : indexed.isEmpty() ? List.of(best) : indexed) {
            Instant limit = ranges.scanLimit(sql, period.and(candidate));
            if (limit == null) {
                return new Scan(filter.and(candidate), null);
            }
            if (limit.isBefore(furthest)) {
                best = candidate;
                furthest = limit;
            }
        }
        return new Scan(filter.and(best).and(PAYMENT.CREATED_AT.ge(furthest)), furthest);
    }

    private static List<PaymentStatus> statuses(PaymentFilter filter) {
        if (filter.status() != null) {
            return List.of(filter.status().stored());
        }
        return filter.succeededFrom() != null || filter.succeededTo() != null
                ? List.of(PaymentStatus.succeeded)
                : List.of(PaymentStatus.values());
    }

    /** Times are literals, because the best index depends on how far apart they are. */
    private static Condition period(PaymentFilter filter, @Nullable ListPosition after) {
        return DSL.and(present(
                ifSet(after, position -> position.isAfter(PAYMENT.CREATED_AT, PAYMENT.SEQ)),
                ifSet(filter.createdFrom(), from -> PAYMENT.CREATED_AT.ge(inline(from))),
                ifSet(filter.createdTo(), to -> PAYMENT.CREATED_AT.lt(inline(to))),
                ifSet(filter.succeededFrom(), SearchConditions::succeededSince),
                ifSet(filter.succeededTo(), to -> PAYMENT.SUCCEEDED_AT.lt(inline(to))),
                ifSet(filter.succeededTo(), to -> PAYMENT.CREATED_AT.lt(inline(to)))));
    }

    /**
     * Lists are read by creation time, so this also bounds that: by the longest time that any payment has taken to
     * succeed. The index {@code payment_by_long_wait} has the times over an hour. The extra hour is for summer time.
     */
    private static Condition succeededSince(Instant from) {
        Field<DayToSecond> hour = interval(Duration.ofHours(1));
        Field<DayToSecond> took = PAYMENT.SUCCEEDED_AT.minus(PAYMENT.CREATED_AT).coerce(hour);
        Field<DayToSecond> longest = DSL.field(select(took)
                .from(PAYMENT)
                .where(took.gt(hour))
                .orderBy(took.desc())
                .limit(inline(1)));
        return PAYMENT.SUCCEEDED_AT
                .ge(inline(from))
                .and(PAYMENT.CREATED_AT.ge(inline(from).minus(hour).minus(DSL.coalesce(longest, hour))));
    }

    private static Field<Integer> ofKey(Field<Integer> column, String apiKeyId) {
        return DSL.field(select(column).from(API_KEY).where(API_KEY.ID.eq(apiKeyId)));
    }

    private static <T> @Nullable Condition ifSet(@Nullable T value, Function<T, Condition> condition) {
        return value == null ? null : condition.apply(value);
    }

    private static List<Condition> present(@Nullable Condition... conditions) {
        return Stream.of(conditions).<Condition>flatMap(Stream::ofNullable).toList();
    }
}
