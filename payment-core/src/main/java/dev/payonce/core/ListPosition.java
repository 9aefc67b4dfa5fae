package dev.payonce.core;

import java.time.Instant;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** The place of a payment or a refund in a newest-first list. */
public record ListPosition(Instant createdAt, long seq) {
    /** Matches the rows that follow this place. The first comparison is for the index, which lacks the seq. */
    public Condition isAfter(Field<Instant> timeColumn, Field<Long> seqColumn) {
        return timeColumn.le(createdAt).and(DSL.row(timeColumn, seqColumn).lt(createdAt, seq));
    }
}
