package dev.payonce.core.charges;

import java.util.Locale;

/** Whether money may move now, and if not, why. The SQL function {@code send_permission} decides it for a payment. */
public enum SendPermission {
    GRANTED,
    /** An operator has paused it, or the database has yet to be checked for lost commits. */
    PAUSED,
    /** Its {@code scheduled_at} is still to come. */
    TOO_EARLY,
    EXPIRED,
    BATCH_CANCELED,
    /** A restore may have lost its cancel, so it waits for an operator. */
    HELD;

    public static SendPermission of(String label) {
        return valueOf(label.toUpperCase(Locale.ROOT));
    }
}
