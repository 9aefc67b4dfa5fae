package dev.payonce.core.payments;

/** A valid request that the payment's present state does not allow. Nothing has been written. */
public final class Refusal extends RuntimeException {
    public enum Kind {
        /** The payment's status does not allow it. */
        CONFLICT,
        /** The amount is not possible. The message completes "The amount". */
        AMOUNT,
        /** The client has seen an older version. */
        STALE,
        /** The database has yet to be checked for lost commits. The same request will soon work. */
        CHECKING,
        /** The idempotency key belongs to a different request. The message is that object's id. */
        KEY_REUSED,
        /** Another operator has the name. */
        NAME_TAKEN
    }

    private final Kind kind;

    public Refusal(Kind kind, String message) {
        super(message, null, false, false);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }
}
