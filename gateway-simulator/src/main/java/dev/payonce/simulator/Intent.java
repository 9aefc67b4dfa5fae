package dev.payonce.simulator;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A payment intent at one moment. Its versions share their terms, so an old one is cheap to keep under a key.
 *
 * @param attached the payment method, if it is saved to a customer
 * @param mandate the one under which the latest attempt debited
 * @param dueAt when it settles or its passed challenge runs out, in epoch milliseconds; 0 for never
 */
record Intent(
        Terms terms,
        Status status,
        @JsonProperty("card") @Nullable TestToken token,
        @Nullable PaymentMethod attached,
        @Nullable Decline decline,
        @Nullable String cancellationReason,
        @Nullable Charge charge,
        @Nullable Challenge challenge,
        @Nullable Mandate mandate,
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
            Map<String, String> metadata,
            @Nullable IntentOptions options) {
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
        var bare = new Intent(terms, Status.REQUIRES_PAYMENT_METHOD, null, null, null, null, null, null, null, 0);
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

    String clientSecret() {
        return terms.id() + "_secret_simulated";
    }

    IntentOptions options() {
        return requireNonNullElse(terms.options(), IntentOptions.PLAIN);
    }

    /** Of the latest attempt, whose payment method a decline takes away. */
    MethodType methodType() {
        if (token != null) {
            return token.type;
        }
        return mandate == null ? MethodType.CARD : mandate.type();
    }

    boolean authenticated() {
        return challenge != null && challenge.passed();
    }

    boolean awaitsSecondConfirm() {
        return status == Status.REQUIRES_CONFIRMATION && authenticated();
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

    /** Stripe may cancel a processing debit or refuse to. Here the type decides, so that a test can have either. */
    boolean cancelable() {
        return confirmable()
                || status == Status.REQUIRES_CAPTURE
                || (status == Status.PROCESSING && methodType() == MethodType.US_BANK_ACCOUNT);
    }

    @Nullable
    PaymentMethod paymentMethod() {
        return attached != null || token == null ? attached : PaymentMethod.of(token);
    }

    /** Begins a new attempt. */
    Intent using(PaymentMethod method) {
        var owned = method.customer() == null ? null : method;
        return new Intent(
                terms, Status.REQUIRES_CONFIRMATION, method.token(), owned, null, null, charge, null, null, 0);
    }

    /** With no return URL there is no challenge to open. */
    Intent awaitAction(@Nullable Challenge next) {
        return new Intent(terms, Status.REQUIRES_ACTION, token, attached, null, null, charge, next, null, 0);
    }

    Intent authenticate(long until) {
        var passed = requireNonNull(challenge).pass();
        return new Intent(
                terms, Status.REQUIRES_CONFIRMATION, token, attached, null, null, charge, passed, null, until);
    }

    Intent debit(Mandate under, long until) {
        return new Intent(terms, Status.PROCESSING, token, attached, null, null, Charge.EMPTY, null, under, until);
    }

    Intent approve() {
        return terms.captureMethod().equals("manual")
                ? become(Status.REQUIRES_CAPTURE, Charge.EMPTY, 0)
                : capture(terms.amount());
    }

    Intent declined(Decline refusal) {
        var latest = refusal.hasCharge() ? Charge.EMPTY : charge;
        return new Intent(
                terms, Status.REQUIRES_PAYMENT_METHOD, null, null, refusal, null, latest, challenge, mandate, 0);
    }

    Intent savedAs(PaymentMethod saved) {
        return new Intent(terms, status, token, saved, decline, cancellationReason, charge, challenge, mandate, dueAt);
    }

    Intent process(long until, boolean announced) {
        return become(
                Status.PROCESSING, announced ? new Charge(0, 0, 0, Math.ceilDiv(until, 1000)) : Charge.EMPTY, until);
    }

    Intent capture(long amount) {
        return succeeded(amount, 0, 0);
    }

    Intent cancel(@Nullable String reason) {
        return new Intent(terms, Status.CANCELED, token, attached, decline, reason, charge, challenge, mandate, 0);
    }

    /** A negative amount takes a failed refund back. */
    Intent refund(long amount) {
        return succeeded(received(), refunded() + amount, disputedAt());
    }

    Intent dispute(long at) {
        return succeeded(received(), refunded(), at);
    }

    Intent sharing(Terms equalTerms) {
        return new Intent(
                equalTerms, status, token, attached, decline, cancellationReason, charge, challenge, mandate, dueAt);
    }

    private Intent succeeded(long captured, long refunded, long disputedAt) {
        return become(Status.SUCCEEDED, new Charge(captured, refunded, disputedAt, null), 0);
    }

    private Intent become(Status next, @Nullable Charge with, long nextDueAt) {
        return new Intent(terms, next, token, attached, null, null, with, challenge, mandate, nextDueAt);
    }
}
