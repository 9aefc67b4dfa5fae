package dev.payonce.core;

import java.util.List;
import org.jooq.Record;
import org.jooq.RecordMapper;
import org.jooq.SelectLimitStep;
import org.jooq.impl.DSL;

/** A page of a list, and whether another follows it. */
public record ResultPage<T>(List<T> items, boolean more) {
    /** The most client text in a page. One item has far less, so this bound never leaves a page empty. */
    public static final int MAX_BYTES = 2 << 20;

    /** The first items of a list that may have more than the limit. */
    public static <T> ResultPage<T> of(List<T> items, int limit) {
        return new ResultPage<>(items.stream().limit(limit).toList(), items.size() > limit);
    }

    /** Reads one row beyond the limit, to learn whether there are more. */
    public static <R extends Record, T> ResultPage<T> fetch(
            SelectLimitStep<R> query, int limit, RecordMapper<? super R, T> mapper) {
        return of(query.limit(DSL.inline(limit + 1)).fetch(mapper), limit);
    }
}
