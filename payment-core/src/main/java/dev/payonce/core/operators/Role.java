package dev.payonce.core.operators;

import dev.payonce.core.Labeled;

/** What an operator may do. Each role includes those before it. */
public enum Role implements Labeled {
    /** Reads. */
    VIEWER,
    /** Cancels, retries, syncs and refunds. */
    SUPPORT,
    /** Exports, and resolves findings. */
    FINANCE,
    /** Does everything. */
    ADMIN;

    public boolean includes(Role other) {
        return compareTo(other) >= 0;
    }
}
