package dev.payonce.simulator;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * A test payment method: under its token, or under an id of its own once it is attached to a customer.
 *
 * @param offSession true once it is set up for off-session payments
 * @param mandate its active mandate
 */
record PaymentMethod(
        String id,
        @JsonProperty("card") TestToken token,
        @Nullable String customer,
        @Nullable Boolean offSession,
        @Nullable Mandate mandate) {
    static PaymentMethod of(TestToken token) {
        return new PaymentMethod(token.id, token, null, null, null);
    }

    boolean setUp() {
        return Boolean.TRUE.equals(offSession);
    }

    PaymentMethod withoutMandate() {
        return new PaymentMethod(id, token, customer, offSession, null);
    }

    void checkUsableBy(@Nullable String payer) {
        if (customer == null || customer.equals(payer)) {
            return;
        }
        var error = payer == null
                ? ApiError.parameter(
                        "parameter_missing",
                        "payment_method",
                        "The payment method " + id + " belongs to the customer " + customer
                                + ". Send that customer with the PaymentIntent.")
                : ApiError.parameter(
                        null,
                        "payment_method",
                        "The payment method " + id + " does not belong to the customer " + payer + ".");
        throw error.raise();
    }
}
