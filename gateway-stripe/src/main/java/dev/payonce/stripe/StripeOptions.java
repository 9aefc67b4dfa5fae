package dev.payonce.stripe;

import dev.payonce.core.payments.GatewayOptions;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.regex.Pattern;

/** Stripe's rules for the options that we pass on. It would refuse to create the intent, and the payment would fail. */
final class StripeOptions {
    /** Printable Latin-1, the other Latin letters, and accents. */
    private static final Pattern DESCRIPTOR =
            Pattern.compile("[ -~\\u00a0-\\u00ff\\p{IsLatin}\\u0300-\\u036f&&[^<>\\\\'\"*]]+");

    private static final Pattern LETTER = Pattern.compile("\\p{IsLatin}");
    private static final Pattern EMAIL = Pattern.compile("[^@]+@[^@.]+(?:\\.[^@.]+)+");

    private StripeOptions() {}

    /** The rule that each option breaks, by the option's name. */
    static Map<String, String> objections(GatewayOptions options) {
        Map<String, String> rules = new LinkedHashMap<>();
        String suffix = options.statementDescriptorSuffix();
        if (suffix != null
                && !(DESCRIPTOR.matcher(suffix).matches()
                        && LETTER.matcher(suffix).find())) {
            rules.put(
                    "statement_descriptor_suffix",
                    "must have at least one letter, only Latin characters, and none of < > \\ ' \" *");
        }
        String email = options.receiptEmail();
        if (email != null && !EMAIL.matcher(email).matches()) {
            rules.put("receipt_email", "must be an email address with a full domain, such as a@example.com");
        }
        return rules;
    }
}
