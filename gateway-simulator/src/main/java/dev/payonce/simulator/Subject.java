package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** What a request is about, as far as can be told before it runs. */
record Subject(
        @Nullable String intent,
        @Nullable String payonceId,
        @Nullable String refundPayonceId,
        @Nullable String customer) {

    static Subject of(Call call, Ledger ledger) {
        var sentId = call.params().raw("metadata[payonce_id]");
        if (call.operation() == Operation.CREATE) {
            return new Subject(null, sentId, null, call.params().raw("customer"));
        }
        if (!call.aboutRefunds()) {
            return of(ledger.intents.find(call.id()), null);
        }
        var refund = ledger.refunds.find(call.id());
        return refund == null
                ? of(ledger.intents.find(call.params().raw("payment_intent")), sentId)
                : of(ledger.intents.find(refund.intent()), refund.payonceId());
    }

    private static Subject of(@Nullable Intent intent, @Nullable String refundPayonceId) {
        return intent == null
                ? new Subject(null, null, refundPayonceId, null)
                : new Subject(
                        intent.id(),
                        intent.payonceId(),
                        refundPayonceId,
                        intent.terms().customer());
    }

    boolean concerns(String id) {
        return id.equals(payonceId) || id.equals(refundPayonceId);
    }
}
