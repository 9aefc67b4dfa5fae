package dev.payonce.simulator;

import org.jspecify.annotations.Nullable;

/** The types of payment method, and which intents each can pay. */
enum MethodType {
    CARD(null, Long.MAX_VALUE),
    LINK(null, Long.MAX_VALUE),
    SEPA_DEBIT("eur", 1_000_000),
    US_BANK_ACCOUNT("usd", Long.MAX_VALUE),
    BACS_DEBIT("gbp", 10_000_000);

    private static final MethodType[] ALL = values();

    final String label = Json.name(this);

    private final @Nullable String debitCurrency;
    private final long maxAmount;

    MethodType(@Nullable String debitCurrency, long maxAmount) {
        this.debitCurrency = debitCurrency;
        this.maxAmount = maxAmount;
    }

    static MethodType of(String param, String label) {
        for (var type : ALL) {
            if (type.label.equals(label)) {
                return type;
            }
        }
        throw ApiError.parameter(null, param, "Invalid " + param + ": " + label + " is not supported.")
                .raise();
    }

    boolean debit() {
        return debitCurrency != null;
    }

    /** Why this type cannot pay such an intent, if it cannot. */
    @Nullable
    ApiError refusal(long amount, String currency, boolean manualCapture) {
        if (debit() && !currency.equals(debitCurrency)) {
            return ApiError.parameter(
                    null, "currency", "Payments with " + label + " must be in " + debitCurrency + ".");
        }
        if (debit() && manualCapture) {
            return ApiError.parameter(
                    null, "capture_method", "Payments with " + label + " cannot be captured manually.");
        }
        if (amount > maxAmount) {
            return ApiError.parameter(
                    "amount_too_large", "amount", "Payments with " + label + " must be at most " + maxAmount + ".");
        }
        return null;
    }
}
