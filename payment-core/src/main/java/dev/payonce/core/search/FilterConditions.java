package dev.payonce.core.search;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static org.jooq.impl.DSL.inline;

import dev.payonce.core.ListPosition;
import dev.payonce.core.payments.PaymentFilter;
import dev.payonce.schema.generated.enums.PaymentStatus;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** A filter as SQL, in the parts that the indexes tell apart. */
record FilterConditions(PaymentFilter filter) {
    /** Stops a list before payments too old to have succeeded since then. The extra hour is for summer time. */
    private static final String CREATED_IN_TIME = """
            created_at >= {0} - interval '1 hour' - coalesce(
                (select succeeded_at - created_at from payment where succeeded_at - created_at > interval '1 hour'
                 order by 1 desc limit 1),
                interval '1 hour')""";

    List<PaymentStatus> statuses() {
        if (filter.status() != null) {
            return List.of(filter.status().stored());
        }
        return filter.succeededFrom() != null || filter.succeededTo() != null
                ? List.of(PaymentStatus.succeeded)
                : List.of(PaymentStatus.values());
    }

    /** Each has an index of its own. Those that are usually rare come first. */
    List<Condition> names() {
        return Stream.of(
                        given(filter.gatewayReference(), PAYMENT.GATEWAY_REFERENCE::eq),
                        given(filter.idempotencyKey(), PAYMENT.IDEMPOTENCY_KEY::eq),
                        given(filter.reference(), PAYMENT.REFERENCE::eq),
                        given(filter.customer(), PAYMENT.CUSTOMER::eq),
                        given(filter.batch(), PAYMENT.BATCH::eq))
                .flatMap(List::stream)
                .toList();
    }

    /** Times are inlined, because the best index depends on how wide their range is. */
    Condition period(@Nullable ListPosition after) {
        return Stream.of(
                        given(after, position -> position.isAfter(PAYMENT.CREATED_AT, PAYMENT.SEQ)),
                        given(filter.createdFrom(), from -> PAYMENT.CREATED_AT.ge(inline(from))),
                        given(filter.createdTo(), to -> PAYMENT.CREATED_AT.lt(inline(to))),
                        given(
                                filter.succeededFrom(),
                                from -> PAYMENT.SUCCEEDED_AT.ge(inline(from)).and(CREATED_IN_TIME, inline(from))),
                        given(
                                filter.succeededTo(),
                                to -> PAYMENT.SUCCEEDED_AT.lt(inline(to)).and(PAYMENT.CREATED_AT.lt(inline(to)))))
                .flatMap(List::stream)
                .reduce(DSL.trueCondition(), Condition::and);
    }

    private static <T> List<Condition> given(@Nullable T value, Function<T, Condition> condition) {
        return value == null ? List.of() : List.of(condition.apply(value));
    }
}
