package dev.payonce.core.gateway;

/** How one call ended, for the gateway's health and for metrics. */
public enum CallResult {
    OK,
    DECLINED,
    /** The request itself was refused. */
    REFUSED,
    RATE_LIMITED,
    /** Our API key or our account was refused. */
    KEY_REFUSED,
    ERROR,
    NO_ANSWER
}
