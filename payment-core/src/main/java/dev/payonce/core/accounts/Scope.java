package dev.payonce.core.accounts;

import dev.payonce.core.Labeled;

/** What an API key may do. No scope includes another. */
public enum Scope implements Labeled {
    READ,
    CHARGE,
    REFUND,
    WEBHOOKS,
    ERASE
}
