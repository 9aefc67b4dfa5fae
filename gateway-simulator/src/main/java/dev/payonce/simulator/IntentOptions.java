package dev.payonce.simulator;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How an intent may be paid, and whether its payment method is saved. */
record IntentOptions(
        List<MethodType> types,
        boolean manualConfirmation,
        @Nullable String setupFutureUsage) {
    static final IntentOptions PLAIN = new IntentOptions(List.of(MethodType.CARD), false, null);

    private static final String TYPES = "payment_method_types";
    private static final String ALLOWED_TYPES = "allowed_payment_method_types";
    /** From this API version on, Stripe refuses {@code payment_method_types}. */
    private static final String FIRST_VERSION_WITHOUT_TYPES = "2026-09-30";

    IntentOptions {
        types = List.copyOf(types);
    }

    /** Null in place of {@link #PLAIN}, which then takes no room in memory or in the journal. */
    static @Nullable IntentOptions of(StripeRequest create, long amount, String currency, boolean manualCapture) {
        var params = create.params();
        var param = typesParam(create);
        var listed = params.array(param);
        var types = new ArrayList<MethodType>();
        ApiError refusal = null;
        for (var label : listed) {
            var type = MethodType.of(param, label);
            var unfit = type.refusal(amount, currency, manualCapture);
            if (unfit != null) {
                refusal = unfit;
            } else if (!types.contains(type)) {
                types.add(type);
            }
        }
        // The newer parameter drops the types that do not fit, where the older one refuses them.
        if (refusal != null && (param.equals(TYPES) || types.isEmpty())) {
            throw refusal.raise();
        }
        if (types.contains(MethodType.LINK) && !types.contains(MethodType.CARD)) {
            throw ApiError.parameter(null, param, "To use link, list both link and card.")
                    .raise();
        }
        var options = new IntentOptions(
                listed.isEmpty() ? PLAIN.types : types,
                "manual".equals(params.oneOf("confirmation_method", "automatic", "manual")),
                params.oneOf("setup_future_usage", "off_session", "on_session"));
        return options.equals(PLAIN) ? null : options;
    }

    private static String typesParam(StripeRequest create) {
        if (create.params().array(TYPES).isEmpty()) {
            return ALLOWED_TYPES;
        }
        if (create.apiVersion().compareTo(FIRST_VERSION_WITHOUT_TYPES) >= 0) {
            throw ApiError.parameter(
                            "payment_method_types_no_longer_supported",
                            TYPES,
                            "This API version takes allowed_payment_method_types instead.")
                    .raise();
        }
        if (!create.params().array(ALLOWED_TYPES).isEmpty()) {
            throw ApiError.parameter(null, TYPES, "It cannot be sent with allowed_payment_method_types.")
                    .raise();
        }
        return TYPES;
    }

    void checkAllows(MethodType type) {
        if (!types.contains(type)) {
            throw ApiError.parameter(
                            "payment_intent_incompatible_payment_method",
                            "payment_method",
                            "This PaymentIntent does not allow the type " + type.label + ".")
                    .raise();
        }
    }
}
