package dev.payonce.worker.gateway;

import dev.payonce.core.charges.Order;

/**
 * A payment gateway that charges in two steps. One call is at most one request: a retry underneath could let a
 * refusal hide a request that timed out and still took effect.
 */
public interface Gateway {
    /** Makes an intent that moves no money. The same round gets the same intent while the gateway remembers it. */
    Answer create(Order order, int round);

    /** Charges the intent. However often this is called, an intent is charged at most once. */
    Answer confirm(String intent);

    Answer read(String intent);

    /** Makes sure that the intent is never charged, unless it already has been. */
    Answer cancel(String intent);
}
