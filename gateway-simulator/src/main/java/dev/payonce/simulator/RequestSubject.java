package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** What a request is about, as far as can be told before it runs. */
record RequestSubject(
        @Nullable String intent,
        @Nullable String payonceId,
        @Nullable String refundPayonceId,
        @Nullable String customer) {

    static RequestSubject of(StripeRequest call, Ledger ledger) {
        var sentId = call.params().raw("metadata[payonce_id]");
        if (call.operation() == Operation.CREATE) {
            return new RequestSubject(null, sentId, null, call.params().raw("customer"));
        }
        if (!call.aboutRefunds()) {
            return of(ledger.intents.find(call.id()), null);
        }
        var refund = ledger.refunds.find(call.id());
        return refund == null
                ? of(ledger.intents.find(call.params().raw("payment_intent")), sentId)
                : of(ledger.intents.find(refund.intent()), refund.payonceId());
    }

    private static RequestSubject of(@Nullable Intent intent, @Nullable String refundPayonceId) {
        return intent == null
                ? new RequestSubject(null, null, refundPayonceId, null)
                : new RequestSubject(
                        intent.id(),
                        intent.payonceId(),
                        refundPayonceId,
                        intent.terms().customer());
    }

    boolean concerns(String id) {
        return id.equals(payonceId) || id.equals(refundPayonceId);
    }
}
