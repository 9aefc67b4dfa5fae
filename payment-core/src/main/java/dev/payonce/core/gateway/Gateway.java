package dev.payonce.core.gateway;

import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.money.Money;
import dev.payonce.core.refunds.Refund;

/**
 * A payment gateway that charges in two steps. One call is at most one request: a retry underneath could let a
 * refusal hide a request that timed out and still took effect.
 */
public interface Gateway {
    /** Makes an intent that moves no money. The same round gets the same intent while the gateway remembers it. */
    Answer create(ChargeRequest order, int round);

    /** Charges or authorizes the intent. However often this is called, that happens at most once. */
    Answer confirm(ChargeRequest order, String intent);

    Answer capture(String intent, Money amount);

    Answer read(String intent);

    /** Makes sure that the intent is never charged, unless it already has been. */
    Answer cancel(String intent);

    /** Cancels an intent that is no payment's own, and leaves on it that this was why. */
    Answer discard(String intent);

    /** Only the round's key keeps this from happening twice. */
    Answer.OfRefund refund(Refund refund, String intent, int round);

    GatewayLists books();
}
