package dev.payonce.core;

import java.util.List;

/** A page of a list, and whether another follows it. */
public record Found<T>(List<T> items, boolean more) {
    /** Cuts what was fetched with a limit one higher. */
    public static <T> Found<T> of(List<T> oneTooMany, int limit) {
        return new Found<>(oneTooMany.stream().limit(limit).toList(), oneTooMany.size() > limit);
    }
}
