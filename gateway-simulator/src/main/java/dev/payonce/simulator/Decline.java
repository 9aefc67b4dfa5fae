package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** Why an attempt to pay failed. The journal stores these names. */
enum Decline {
    GENERIC_DECLINE("card_declined", "generic_decline", "try_again_later", "Your card was declined."),
    INSUFFICIENT_FUNDS("card_declined", "insufficient_funds", "try_again_later", "Your card has insufficient funds."),
    MERCHANT_BLACKLIST("card_declined", "merchant_blacklist", "do_not_try_again", "Your card was declined."),
    AUTHENTICATION_REQUIRED(
            "authentication_required",
            "authentication_required",
            null,
            "Your card was declined: it requires authentication."),

    CHALLENGE_FAILED("payment_intent_authentication_failure", null, null, "The authentication failed."),
    ATTEMPT_EXPIRED("payment_intent_payment_attempt_expired", null, null, "It was not confirmed again in time."),

    DEBIT_FAILED("payment_intent_payment_attempt_failed", "The debit failed."),
    DEBIT_INSUFFICIENT_FUNDS("insufficient_funds", "The bank account has insufficient funds."),
    DEBIT_NOT_AUTHORIZED("debit_not_authorized", "The customer has not authorized this debit."),
    ACCOUNT_CLOSED("account_closed", "The bank account is closed."),
    NO_ACCOUNT("no_account", "The bank account was not found."),
    WEEKLY_LIMIT("charge_exceeds_source_limit", "The debit exceeds the weekly limit.");

    final String code;
    final @Nullable String declineCode;
    final @Nullable String advice;
    final String message;

    /** A debit's cause is in its code alone. */
    Decline(String code, String message) {
        this(code, "generic_decline", null, message);
    }

    Decline(String code, @Nullable String declineCode, @Nullable String advice, String message) {
        this.code = code;
        this.declineCode = declineCode;
        this.advice = advice;
        this.message = message;
    }

    /** Whether the attempt got as far as a charge, which then failed. */
    boolean hasCharge() {
        return declineCode != null;
    }

    ApiError error() {
        return hasCharge() ? new ApiError(402, "card_error", code, null, message) : ApiError.state(code, message);
    }
}
