package dev.payonce.api.payments;

import static java.util.Objects.requireNonNull;

import dev.payonce.api.http.Fields;
import dev.payonce.core.money.Money;
import dev.payonce.core.money.StripeUnits;
import dev.payonce.core.payments.PaymentRequest;
import java.util.Currency;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The rules for a payment request. No fault repeats the value that it refuses. */
final class PaymentParser {
    private static final int MAX_SHORT_TEXT = 255;
    private static final int MAX_DESCRIPTION = 1000;
    private static final int MAX_METADATA_PAIRS = 20;
    private static final Pattern TOKEN = Pattern.compile("[A-Za-z][\\w-]*");

    /** Thirteen digits in a row, however grouped. A random token has that about once in a billion. */
    private static final Pattern CARD_NUMBER = Pattern.compile("\\d(?:[\\s._-]?\\d){12}");

    private static final List<String> NOT_SUPPORTED =
            List.of("unique_key", "gateway_options", "scheduled_at", "expires_at", "expires_in");

    private PaymentParser() {}

    static PaymentRequest parse(Fields fields) {
        fields.require("amount", "currency", "payment_method");
        Money money = money(fields);
        String paymentMethod = paymentMethod(fields);
        String customer = fields.text("customer", MAX_SHORT_TEXT);
        if (customer != null && customer.isBlank()) {
            fields.refuse("customer", "must be the gateway's id of the customer, or be left out");
        }
        String description = fields.text("description", MAX_DESCRIPTION);
        String reference = fields.text("reference", MAX_SHORT_TEXT);
        String batch = fields.text("batch", MAX_SHORT_TEXT);
        Map<String, String> metadata = fields.pairs("metadata", MAX_METADATA_PAIRS);
        boolean bulk = "bulk".equals(fields.word("priority", "interactive", "bulk"));
        if ("manual".equals(fields.word("capture", "automatic", "manual"))) {
            fields.refuse("capture", "must be automatic, as manual capture is not supported yet");
        }
        for (String name : NOT_SUPPORTED) {
            if (fields.has(name)) {
                fields.refuse(name, "is not supported yet");
            }
        }
        fields.check();
        return new PaymentRequest(
                requireNonNull(money),
                requireNonNull(paymentMethod),
                customer,
                description,
                reference,
                batch,
                metadata,
                bulk);
    }

    private static @Nullable Money money(Fields fields) {
        Integer amount = fields.integer("amount", 1, Money.MAX_AMOUNT, "minor units (1999 for USD 19.99)");
        String code = fields.text("currency", MAX_SHORT_TEXT);
        Currency currency = code == null ? null : Money.currency(code).orElse(null);
        if (code != null && currency == null) {
            fields.refuse("currency", "must be an ISO 4217 code, such as USD");
        }
        if (amount == null || currency == null) {
            return null;
        }
        Money money = new Money(amount, currency);
        StripeUnits.objection(money).ifPresent(rule -> fields.refuse("amount", rule));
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
}
