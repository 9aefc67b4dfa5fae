package dev.payonce.core.gateway;

/** The kinds of call to the gateway. */
public enum Operation {
    CREATE,
    CONFIRM,
    CAPTURE,
    READ,
    CANCEL,
    REFUND,
    /** Any call of {@link GatewayLists}. Its released metric label is {@code books}. */
    LOOKUP
}
