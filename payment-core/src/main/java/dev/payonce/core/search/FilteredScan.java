package dev.payonce.core.search;

import static dev.payonce.schema.generated.Tables.PAYMENT;

import java.time.Instant;
import java.util.List;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * A way to meet conditions that no one index holds: a page follows one index, and sifts what that finds. An index for
 * each pair of names, or on the API key, would cost every payment.
 *
 * @param horizon where the page stops however few it has found, or null if it need not
 */
record FilteredScan(Condition condition, @Nullable Instant horizon) {
    /** Follows the name whose payments reach furthest back, which is the rarest. */
    static FilteredScan of(
            DSLContext sql, IndexRanges runs, Condition period, List<Condition> names, List<Condition> unindexed) {
        if (names.size() <= 1 && unindexed.isEmpty()) {
            return new FilteredScan(period.and(DSL.and(names)), null);
        }
        // "is true" keeps the planner from following another name's index.
        Condition all = period.and("({0}) is true", DSL.and(names).and(DSL.and(unindexed)));
        Condition rarest = DSL.noCondition();
        Instant furthest = Instant.MAX;
        for (Condition name : names.isEmpty() ? List.of(rarest) : names) {
            Instant horizon = runs.horizon(sql, period.and(name));
            if (horizon == null) {
                return new FilteredScan(all.and(name), null);
            }
            if (horizon.isBefore(furthest)) {
                rarest = name;
                furthest = horizon;
            }
        }
        return new FilteredScan(all.and(rarest).and(PAYMENT.CREATED_AT.ge(furthest)), furthest);
    }
}
