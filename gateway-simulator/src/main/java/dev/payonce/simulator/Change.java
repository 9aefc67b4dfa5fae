package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** One line of the journal, so that an effect and its idempotency key are kept or lost together. */
record Change(
        @Nullable Intent intent,
        @Nullable Refund refund,
        @Nullable Key key,
        @Nullable Boolean forgetKeys,
        @Nullable Spared spared) {
    static Change forgetKeysExcept(@Nullable Spared spared) {
        return new Change(null, null, null, true, spared);
    }

    /** The keys that begin with the prefix and were first used after that time. */
    record Spared(String prefix, long usedAfter) {
        boolean covers(String key, long usedAt) {
            return key.startsWith(prefix) && usedAt > usedAfter;
        }
    }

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
