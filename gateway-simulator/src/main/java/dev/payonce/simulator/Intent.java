package dev.payonce.simulator;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A payment intent at one moment. Its versions share their terms, so an old one is cheap to keep under a key.
 *
 * @param dueAt when a processing intent settles, in epoch milliseconds; otherwise 0
 */
record Intent(
        Terms terms,
        Status status,
        @Nullable Card card,
        @Nullable Decline decline,
        @Nullable String cancellationReason,
        @Nullable Charge charge,
        long dueAt) {

    enum Status {
        REQUIRES_PAYMENT_METHOD,
        REQUIRES_CONFIRMATION,
        REQUIRES_ACTION,
        PROCESSING,
        REQUIRES_CAPTURE,
        SUCCEEDED,
        CANCELED
    }

    /** What the create fixed for good. */
    record Terms(
            String id,
            long created,
            long amount,
            String currency,
            String captureMethod,
            @Nullable String customer,
            @Nullable String description,
            @Nullable String statementDescriptorSuffix,
            @Nullable String receiptEmail,
            Map<String, String> metadata) {
        Terms {
            // A million intents share a handful of these.
            currency = currency.intern();
            captureMethod = captureMethod.intern();
            metadata = Map.copyOf(metadata);
        }
    }

    /** The latest try at taking the money. {@code disputedAt} is in epoch seconds, or 0. */
    record Charge(long captured, long refunded, long disputedAt) {
        static final Charge EMPTY = new Charge(0, 0, 0);
    }

    static Intent create(Terms terms, @Nullable Card card) {
        var status = card == null ? Status.REQUIRES_PAYMENT_METHOD : Status.REQUIRES_CONFIRMATION;
        return new Intent(terms, status, card, null, null, null, 0);
    }

    String id() {
        return terms.id();
    }

    @Nullable
    String payonceId() {
        return terms.metadata().get("payonce_id");
    }

    long received() {
        return charge == null ? 0 : charge.captured();
    }

    long refunded() {
        return charge == null ? 0 : charge.refunded();
    }

    boolean disputed() {
        return disputedAt() != 0;
    }

    long disputedAt() {
        return charge == null ? 0 : charge.disputedAt();
    }

    boolean confirmable() {
        return switch (status) {
            case REQUIRES_PAYMENT_METHOD, REQUIRES_CONFIRMATION, REQUIRES_ACTION -> true;
            case PROCESSING, REQUIRES_CAPTURE, SUCCEEDED, CANCELED -> false;
        };
    }

    Intent confirm(Card with, boolean offSession) {
        if (with == Card.AUTHENTICATION_REQUIRED && !offSession) {
            return new Intent(terms, Status.REQUIRES_ACTION, with, null, null, charge, 0);
        }
        if (with.decline() != null) {
            return new Intent(terms, Status.REQUIRES_PAYMENT_METHOD, null, with.decline(), null, Charge.EMPTY, 0);
        }
        var authorized = new Intent(terms, Status.REQUIRES_CAPTURE, with, null, null, Charge.EMPTY, 0);
        return terms.captureMethod().equals("manual") ? authorized : authorized.capture(terms.amount());
    }

    Intent process(Card with, long until) {
        return new Intent(terms, Status.PROCESSING, with, null, null, Charge.EMPTY, until);
    }

    Intent capture(long amount) {
        return succeeded(new Charge(amount, 0, 0));
    }

    Intent cancel(@Nullable String reason) {
        return new Intent(terms, Status.CANCELED, card, decline, reason, charge, 0);
    }

    /** A negative amount takes a failed refund back. */
    Intent refund(long amount) {
        return succeeded(new Charge(received(), refunded() + amount, disputedAt()));
    }

    Intent dispute(long at) {
        return succeeded(new Charge(received(), refunded(), at));
    }

    Intent sharing(Terms equalTerms) {
        return new Intent(equalTerms, status, card, decline, cancellationReason, charge, dueAt);
    }

    private Intent succeeded(Charge with) {
        return new Intent(terms, Status.SUCCEEDED, card, null, null, with, 0);
    }
}
