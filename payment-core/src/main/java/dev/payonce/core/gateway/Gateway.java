package dev.payonce.core.gateway;

import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.money.Money;
import dev.payonce.core.refunds.Refund;

/**
 * A payment gateway that charges in two steps. One call is at most one request: a retry underneath could let a
 * refusal hide a request that timed out and still took effect.
 */
public interface Gateway {
    /** Makes an intent that moves no money. The round is part of the idempotency key, so repeating it gets the same intent. */
    Answer create(ChargeRequest request, int round);

    /** Charges or authorizes the intent. However often this is called, that happens at most once. */
    Answer confirm(ChargeRequest request, String intent);

    Answer capture(String intent, Money amount);

    Answer read(String intent);

    /** Makes sure that the intent is never charged, unless it already has been. */
    Answer cancel(String intent);

    /** Cancels an intent that no payment has stored, with a reason that tells later restore checks to ignore it. */
    Answer discard(String intent);

    /** Only the idempotency key, of which the round is part, keeps this from happening twice. */
    Answer.OfRefund refund(Refund refund, String intent, int round);

    GatewayLists lists();
}
