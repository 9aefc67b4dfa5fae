package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** A test card: under its token, or under an id of its own once it is attached to a customer. */
record PaymentMethod(String id, TestCard card, @Nullable String customer) {
    static PaymentMethod of(TestCard card) {
        return new PaymentMethod(card.token, card, null);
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
