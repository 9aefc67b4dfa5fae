package dev.payonce.simulator;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A payment intent at one moment. Its versions share their terms, so an old one is cheap to keep under a key.
 *
 * @param attached the card as a customer's payment method, if it was not given by its token
 * @param dueAt when a processing intent settles, in epoch milliseconds; otherwise 0
 */
record Intent(
        Terms terms,
        Status status,
        @Nullable TestCard card,
        @Nullable PaymentMethod attached,
        @Nullable Decline decline,
        @Nullable String cancellationReason,
        @Nullable Charge charge,
        long dueAt)
        implements Resource {

    enum Status {
        REQUIRES_PAYMENT_METHOD,
        REQUIRES_CONFIRMATION,
        REQUIRES_ACTION,
        PROCESSING,
        REQUIRES_CAPTURE,
        SUCCEEDED,
        CANCELED
    }

    /** The fields that never change after the create. */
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

    /**
     * The latest try at taking the money. Its times are in epoch seconds.
     *
     * @param disputedAt 0 if it is not disputed
     * @param completesAt when processing will end, if the client is told
     */
    record Charge(
            long captured,
            long refunded,
            long disputedAt,
            @Nullable Long completesAt) {
        static final Charge EMPTY = new Charge(0, 0, 0, null);
    }

    static Intent create(Terms terms, @Nullable PaymentMethod method) {
        var bare = new Intent(terms, Status.REQUIRES_PAYMENT_METHOD, null, null, null, null, null, 0);
        return method == null ? bare : bare.using(method);
    }

    @Override
    public String id() {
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

    @Nullable
    PaymentMethod paymentMethod() {
        return attached != null || card == null ? attached : PaymentMethod.of(card);
    }

    Intent using(PaymentMethod method) {
        var owned = method.customer() == null ? null : method;
        return new Intent(terms, Status.REQUIRES_CONFIRMATION, method.card(), owned, null, null, charge, 0);
    }

    Intent confirm(boolean offSession) {
        if (card == TestCard.AUTHENTICATION_REQUIRED && !offSession) {
            return become(Status.REQUIRES_ACTION, charge, 0);
        }
        var refusal = requireNonNull(card).decline();
        if (refusal != null) {
            return declined(refusal);
        }
        return terms.captureMethod().equals("manual")
                ? become(Status.REQUIRES_CAPTURE, Charge.EMPTY, 0)
                : capture(terms.amount());
    }

    Intent declined(Decline refusal) {
        return new Intent(terms, Status.REQUIRES_PAYMENT_METHOD, null, null, refusal, null, Charge.EMPTY, 0);
    }

    Intent process(long until, boolean announced) {
        return become(
                Status.PROCESSING, announced ? new Charge(0, 0, 0, Math.ceilDiv(until, 1000)) : Charge.EMPTY, until);
    }

    Intent capture(long amount) {
        return succeeded(amount, 0, 0);
    }

    Intent cancel(@Nullable String reason) {
        return new Intent(terms, Status.CANCELED, card, attached, decline, reason, charge, 0);
    }

    /** A negative amount takes a failed refund back. */
    Intent refund(long amount) {
        return succeeded(received(), refunded() + amount, disputedAt());
    }

    Intent dispute(long at) {
        return succeeded(received(), refunded(), at);
    }

    Intent sharing(Terms equalTerms) {
        return new Intent(equalTerms, status, card, attached, decline, cancellationReason, charge, dueAt);
    }

    private Intent succeeded(long captured, long refunded, long disputedAt) {
        return become(Status.SUCCEEDED, new Charge(captured, refunded, disputedAt, null), 0);
    }

    private Intent become(Status next, @Nullable Charge with, long nextDueAt) {
        return new Intent(terms, next, card, attached, null, null, with, nextDueAt);
    }
}
