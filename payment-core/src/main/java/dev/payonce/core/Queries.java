package dev.payonce.core;

import java.time.Duration;
import java.time.Instant;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.Table;
import org.jooq.impl.DSL;
import org.jooq.types.DayToSecond;

/** Expressions that jOOQ's DSL has no short form for. */
public final class Queries {
    private Queries() {}

    /** A literal, so that it can match the predicate of a partial index. */
    public static Field<DayToSecond> interval(Duration length) {
        return DSL.inline(DayToSecond.valueOf(length));
    }

    /** By the database's clock. */
    public static Field<Instant> ago(Duration length) {
        return DSL.currentInstant().minus(interval(length));
    }

    /**
     * The table's rows that meet the conditions, looked up once for each row of the tables before it. The offset keeps
     * the planner from turning that into a join, which could scan the table. The subquery takes the table's name.
     */
    public static Table<?> lookup(Table<?> table, Condition... conditions) {
        return DSL.lateral(DSL.select(DSL.asterisk())
                .from(table)
                .where(conditions)
                .offset(DSL.inline(0))
                .asTable(table));
    }

    /** The same condition in a form for which the planner cannot choose an index. */
    public static Condition withoutIndex(Condition condition) {
        return DSL.condition("({0}) is true", condition);
    }
}
