package dev.payonce.api.console;

import dev.payonce.core.money.AmountFormat;
import dev.payonce.core.payments.Payment;
import dev.payonce.schema.generated.enums.PaymentAction;
import java.util.StringJoiner;

/** A payment's amounts, each with the words that say what it is. */
record Amounts(Payment payment) {
    /** What was charged, or until then what was asked for. */
    String main() {
        return format(
                payment.succeededAt() == null ? asked() : payment.balance().captured());
    }

    /** What {@link #main} is. */
    String meaning() {
        return switch (payment.status()) {
            case PENDING -> payment.request().manual() ? "to be authorized" : "to be charged";
            case PROCESSING -> payment.request().manual() ? "being authorized" : "being charged";
            case UNKNOWN -> payment.request().manual() ? "may have been authorized" : "may have been charged";
            case AUTHORIZED ->
                payment.requested() == PaymentAction.capture
                        ? "authorized, and a capture is under way that may have been made"
                        : "authorized, not captured yet";
            case SUCCEEDED ->
                payment.balance().captured() == asked()
                        ? "charged"
                        : "captured, of " + format(asked())
                                + (payment.request().manual() ? " authorized" : " asked for");
            case FAILED, CANCELED -> "not charged";
        };
    }

    /** Empty if there are none. */
    String refunds() {
        Payment.Balance balance = payment.balance();
        StringJoiner parts = new StringJoiner(", ");
        if (balance.refunded() > 0) {
            parts.add(format(balance.refunded()) + " refunded");
        }
        if (balance.beingRefunded() > 0) {
            parts.add(format(balance.beingRefunded()) + " being refunded");
        }
        return parts.toString();
    }

    String format(long minorUnits) {
        return AmountFormat.of(minorUnits, payment.request().money().currency());
    }

    private long asked() {
        return payment.request().money().amount();
    }
}
