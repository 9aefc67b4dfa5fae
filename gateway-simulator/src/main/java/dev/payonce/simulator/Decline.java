package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** A refusal by the bank or by the block list, named as its {@code decline_code}. */
enum Decline {
    GENERIC_DECLINE("card_declined", "try_again_later", "Your card was declined."),
    INSUFFICIENT_FUNDS("card_declined", "try_again_later", "Your card has insufficient funds."),
    MERCHANT_BLACKLIST("card_declined", "do_not_try_again", "Your card was declined."),
    AUTHENTICATION_REQUIRED("authentication_required", null, "Your card was declined: it requires authentication.");

    final String code;
    final @Nullable String advice;
    final String message;

    Decline(String code, @Nullable String advice, String message) {
        this.code = code;
        this.advice = advice;
        this.message = message;
    }

    ApiError error() {
        return new ApiError(402, "card_error", code, null, message);
    }
}
