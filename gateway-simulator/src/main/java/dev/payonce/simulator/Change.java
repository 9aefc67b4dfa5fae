package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** One line of the journal, so that an effect and its idempotency key are kept or lost together. */
record Change(
        @Nullable Intent intent,
        @Nullable Refund refund,
        @Nullable Key key,
        @Nullable Boolean forgetKeys) {
    static final Change FORGET_KEYS = new Change(null, null, null, true);

    /**
     * A key's first use.
     *
     * @param answer what it answered, if that was not simply the objects of this change
     */
    record Key(
            String name,
            long fingerprint,
            long usedAt,
            @Nullable Outcome answer) {}
}
