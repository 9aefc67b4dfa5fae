package dev.payonce.core.operators;

/** What an operator may do. Each role includes those before it. */
public enum Role {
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
