package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** The answer that a fault gives the client. The labels are the values of the control API's {@code answer}. */
enum FaultAnswer {
    NORMAL("normal"),
    HANG("hang"),
    RESET("reset"),
    EMPTY_200("empty_200"),
    HTML_502("html_502"),
    STALLED_BODY("stalled_body"),
    STORED_500("stored_500"),
    RATE_LIMIT("429"),
    LOCK_TIMEOUT("lock_timeout_429"),
    CONCURRENCY_LIMIT("429_concurrency"),
    UNAUTHORIZED("401"),
    KEY_EXPIRED("api_key_expired"),
    FORBIDDEN("403"),
    ACCOUNT_INVALID("account_invalid"),
    TESTMODE_CHARGES_ONLY("testmode_charges_only"),
    LIVEMODE_MISMATCH("livemode_mismatch"),
    INVALID("400"),
    KEY_IN_USE("409"),
    PROCESSING("processing");

    private final String label;

    FaultAnswer(String label) {
        this.label = label;
    }

    /** The error, for the answers that claim that the request never ran. */
    @Nullable
    ApiError refusal() {
        return switch (this) {
            case RATE_LIMIT -> ApiError.RATE_LIMIT;
            case LOCK_TIMEOUT -> ApiError.LOCK_TIMEOUT;
            case CONCURRENCY_LIMIT -> ApiError.CONCURRENCY_LIMIT;
            case UNAUTHORIZED -> ApiError.UNAUTHORIZED;
            case KEY_EXPIRED -> ApiError.account(401, label, "Expired API Key provided.");
            case FORBIDDEN -> ApiError.account(403, null, "This key lacks the permissions for this endpoint.");
            case ACCOUNT_INVALID -> ApiError.account(403, label, "This key has no access to the account.");
            case TESTMODE_CHARGES_ONLY -> ApiError.account(400, label, "This account cannot make live charges.");
            case LIVEMODE_MISMATCH -> ApiError.account(400, label, "Test and live mode cannot be mixed.");
            case INVALID -> ApiError.invalid("The request is not valid.");
            case KEY_IN_USE -> ApiError.KEY_IN_USE;
            case NORMAL, HANG, RESET, EMPTY_200, HTML_502, STALLED_BODY, STORED_500, PROCESSING -> null;
        };
    }

    /** Whether the client is told the request's real result. */
    boolean truthful() {
        return this == NORMAL || this == PROCESSING;
    }

    @Override
    public String toString() {
        return label;
    }
}
