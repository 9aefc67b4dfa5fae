package dev.payonce.core.requests;

import static java.util.Objects.requireNonNull;

import dev.payonce.core.money.Money;
import dev.payonce.core.payments.GatewayLimits;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.PaymentRequest.ChargeWindow;
import java.util.Currency;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Validates a payment request. No fault quotes the refused value, which could be a card number. */
public record PaymentParser(GatewayLimits limits) {
    public static final int MAX_METADATA_PAIRS = 20;

    private static final int MAX_SHORT_TEXT = 255;
    private static final int MAX_DESCRIPTION = 1000;
    private static final int MAX_EXPIRES_IN = 366 * 24 * 60 * 60;

    private static final Pattern TOKEN = Pattern.compile("[A-Za-z][\\w-]*");
    private static final Pattern EMAIL = Pattern.compile("[^@\\s]+@[^@\\s]+");

    /** Thirteen digits in a row, however grouped. A random token has that about once in a billion. */
    private static final Pattern CARD_NUMBER = Pattern.compile("\\d(?:[\\s._-]?\\d){12}");

    /** In a bulk request, the default priority is bulk. */
    public PaymentRequest parse(Fields fields, boolean inBulk) {
        fields.require("amount", "currency", "payment_method");
        Money money = money(fields);
        String paymentMethod = paymentMethod(fields);
        String customer = fields.nonBlankText("customer", MAX_SHORT_TEXT);
        PaymentRequest.Labels labels = new PaymentRequest.Labels(
                fields.text("description", MAX_DESCRIPTION),
                fields.text("reference", MAX_SHORT_TEXT),
                fields.text("batch", MAX_SHORT_TEXT),
                fields.nonBlankText("unique_key", MAX_SHORT_TEXT),
                fields.pairs("metadata", MAX_METADATA_PAIRS));
        GatewayOptions options = gatewayOptions(fields.object("gateway_options"));
        ChargeWindow timing = timing(fields);
        boolean manual = "manual".equals(fields.oneOf("capture", "automatic", "manual"));
        String priority = fields.oneOf("priority", "interactive", "bulk");
        fields.check();
        return new PaymentRequest(
                requireNonNull(money),
                requireNonNull(paymentMethod),
                customer,
                labels,
                options,
                timing,
                manual,
                priority == null ? inBulk : priority.equals("bulk"));
    }

    private @Nullable Money money(Fields fields) {
        Long amount = fields.amount();
        Currency currency =
                fields.parsed("currency", MAX_SHORT_TEXT, Money::currency, "must be an ISO 4217 code, such as USD");
        if (amount == null || currency == null) {
            return null;
        }
        Money money = new Money(amount, currency);
        limits.amountRule().apply(money).ifPresent(rule -> fields.refuse("amount", rule));
        return money;
    }

    private static @Nullable String paymentMethod(Fields fields) {
        String text = fields.text("payment_method", MAX_SHORT_TEXT);
        if (text == null) {
            return null;
        }
        String token = text.strip();
        if (CARD_NUMBER.matcher(token).find()) {
            fields.refuse("payment_method", "must be the gateway's token, never a card number");
        } else if (!TOKEN.matcher(token).matches()) {
            fields.refuse("payment_method", "must be the gateway's token, such as pm_card_visa");
        }
        return token;
    }

    private static ChargeWindow timing(Fields fields) {
        if (fields.has("expires_at") && fields.has("expires_in")) {
            fields.refuse("expires_in", "must not be given together with expires_at");
        }
        return new ChargeWindow(
                fields.time("scheduled_at"),
                fields.time("expires_at"),
                fields.integer("expires_in", 0, MAX_EXPIRES_IN, "seconds"));
    }

    private @Nullable GatewayOptions gatewayOptions(@Nullable Fields fields) {
        if (fields == null) {
            return null;
        }
        Map<String, String> metadata = fields.pairs("metadata", limits.metadataPairs());
        metadata.forEach((key, value) -> {
            if (key.strip().equalsIgnoreCase(GatewayOptions.OUR_ID)) {
                fields.refuse("metadata", key, "is set by Payonce");
            } else if (!key.matches("[^\\[\\]]{1," + limits.metadataKeyLength() + "}")) {
                // Brackets would let a key name another of the gateway's parameters.
                fields.refuse(
                        "metadata",
                        key,
                        "must have a name of 1 to " + limits.metadataKeyLength()
                                + " characters, with no square brackets");
            }
            TextRules.objection(value, limits.metadataValueLength())
                    .ifPresent(rule -> fields.refuse("metadata", key, rule));
        });
        GatewayOptions options = new GatewayOptions(
                metadata,
                fields.nonBlankText("statement_descriptor_suffix", limits.descriptorLength()),
                fields.parsed(
                        "receipt_email",
                        MAX_SHORT_TEXT,
                        text -> Optional.of(text.strip()).filter(EMAIL.asMatchPredicate()),
                        "must be an email address"));
        return options.saysNothing() ? null : options;
    }
}
