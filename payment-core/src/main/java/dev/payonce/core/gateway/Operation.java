package dev.payonce.core.gateway;

/** The kinds of call to the gateway. */
public enum Operation {
    CREATE,
    CONFIRM,
    CAPTURE,
    READ,
    CANCEL,
    REFUND,
    /** What a reconciliation, a sync, a refund or a check looks up. */
    BOOKS
}
