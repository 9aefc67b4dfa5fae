package dev.payonce.core.gateway;

/** What one call says about the gateway. */
public enum CallResult {
    OK,
    DECLINED,
    /** For what it asked. */
    REFUSED,
    RATE_LIMITED,
    /** For our key or our account. */
    KEY_REFUSED,
    ERROR,
    NO_ANSWER
}
