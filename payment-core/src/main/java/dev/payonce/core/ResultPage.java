package dev.payonce.core;

import java.util.List;

/** A page of a list, and whether another follows it. */
public record ResultPage<T>(List<T> items, boolean more) {
    /** The clients' text in a page. It is far more than one item can hold, so a page is never empty for its size. */
    public static final int MAX_BYTES = 2 << 20;

    /** Cuts what was fetched with a limit one higher. */
    public static <T> ResultPage<T> of(List<T> oneTooMany, int limit) {
        return new ResultPage<>(oneTooMany.stream().limit(limit).toList(), oneTooMany.size() > limit);
    }
}
