package dev.payonce.core;

import java.time.Instant;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** The place of a payment or a refund in a newest-first list. */
public record ListPosition(Instant createdAt, long seq) {
    /** The first comparison is for the index, which does not hold the seq. */
    public Condition isAfter(Field<Instant> time, Field<Long> number) {
        return time.le(createdAt).and(DSL.row(time, number).lt(createdAt, seq));
    }
}
