package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/**
 * One line of the journal, so that an effect and its idempotency key are kept or lost together. Every member is
 * optional, since a journal may be older than any of them.
 *
 * @param account absent for the default account
 * @param at in epoch milliseconds
 */
record Change(
        @Nullable String account,
        @Nullable Long at,
        @Nullable Intent intent,
        @Nullable Refund refund,
        @Nullable PaymentMethod paymentMethod,
        @Nullable Key key,
        @Nullable Boolean forgetKeys,
        @Nullable Spared spared,
        @Nullable Malformed malformed) {
    static Change of(Outcome effect, @Nullable Key key) {
        return new Change(null, null, effect.intent(), effect.refund(), effect.paymentMethod(), key, null, null, null);
    }

    static Change forgetKeysExcept(@Nullable Spared spared) {
        return new Change(null, null, null, null, null, null, true, spared, null);
    }

    static Change insert(Malformed malformed) {
        return new Change(null, null, null, null, null, null, null, null, malformed);
    }

    Change madeIn(@Nullable String owner, long now) {
        return new Change(owner, now, intent, refund, paymentMethod, key, forgetKeys, spared, malformed);
    }

    /** The keys that begin with the prefix and were first used after that time. */
    record Spared(String prefix, long usedAfter) {
        boolean covers(String key, long usedAt) {
            return key.startsWith(prefix) && usedAt > usedAfter;
        }
    }

    /**
     * An idempotency key's first use.
     *
     * @param answer what it answered, if that was not simply the objects of this change
     */
    record Key(
            String name,
            long fingerprint,
            long usedAt,
            @Nullable Outcome answer) {}
}
