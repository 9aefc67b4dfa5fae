package dev.payonce.core.accounts;

/** What an API key may do. No scope includes another. */
public enum Scope {
    READ,
    CHARGE,
    REFUND,
    WEBHOOKS,
    ERASE
}
