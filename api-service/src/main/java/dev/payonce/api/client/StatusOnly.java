package dev.payonce.api.client;

import dev.payonce.core.accounts.Scope;
import dev.payonce.core.accounts.ValidKey;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentView;
import java.util.function.Function;

/** All that a change of a payment answers to a key that may not read. */
record StatusOnly(String id, String status, int version) {
    /** Whoever names a payment by its id alone sees it whole only with the scope to read it. */
    static Function<Payment, Object> unlessReadableBy(ValidKey key) {
        return key.has(Scope.READ)
                ? PaymentView::of
                : payment ->
                        new StatusOnly(payment.id().toString(), payment.status().toString(), payment.version());
    }
}
