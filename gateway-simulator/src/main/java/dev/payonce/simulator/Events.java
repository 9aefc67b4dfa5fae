package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** Tells which of Stripe's events a change amounts to. */
record Events(Webhooks webhooks) {
    void changed(@Nullable Intent before, Intent after) {
        if (before == null || before.status() != after.status() || before.decline() != after.decline()) {
            var type = switch (after.status()) {
                case SUCCEEDED -> "succeeded";
                case CANCELED -> "canceled";
                case REQUIRES_CAPTURE -> "amount_capturable_updated";
                case REQUIRES_PAYMENT_METHOD -> after.decline() == null ? null : "payment_failed";
                case REQUIRES_CONFIRMATION, REQUIRES_ACTION, PROCESSING -> null;
            };
            if (type != null) {
                webhooks.publish("payment_intent." + type, () -> Wire.intent(after, false));
            }
        } else if (after.refunded() > before.refunded()) {
            webhooks.publish("charge.refunded", () -> Wire.charge(after));
        } else if (after.disputed() && !before.disputed()) {
            webhooks.publish("charge.dispute.created", () -> Wire.dispute(after));
        }
    }

    void changed(@Nullable Refund before, Refund after) {
        webhooks.publish(before == null ? "refund.created" : "refund.updated", () -> Wire.refund(after));
        if (after.status() == Refund.Status.FAILED) {
            webhooks.publish("refund.failed", () -> Wire.refund(after));
        }
    }
}
