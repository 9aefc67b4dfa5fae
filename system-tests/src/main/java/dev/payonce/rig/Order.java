package dev.payonce.rig;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * A payment to ask for. Its key is also its customer, so a gateway fault can be aimed at it beforehand.
 *
 * @param more the request's other fields
 */
public record Order(String key, int amount, String currency, String paymentMethod, Map<String, Object> more) {
    public static final String GOOD_CARD = "pm_card_visa";
    public static final String DECLINED_CARD = "pm_card_visa_chargeDeclined";

    public static Order of(String paymentMethod) {
        return new Order(UUID.randomUUID().toString(), 1999, "USD", paymentMethod, Map.of());
    }

    public static Order good() {
        return of(GOOD_CARD);
    }

    public static Order manual() {
        return good().with("capture", "manual");
    }

    /** One that waits until it is canceled. */
    public static Order nextWeek() {
        return good().with(
                        "scheduled_at", Instant.now().plus(Duration.ofDays(7)).toString());
    }

    public Order costing(int amount, String currency) {
        return new Order(key, amount, currency, paymentMethod, more);
    }

    public Order with(String field, Object value) {
        Map<String, Object> fields = new HashMap<>(more);
        fields.put(field, value);
        return new Order(key, amount, currency, paymentMethod, fields);
    }

    public String customer() {
        return "cus_" + key;
    }

    public Map<String, Object> body() {
        Map<String, Object> body = new HashMap<>(Map.of(
                "amount", amount, "currency", currency, "payment_method", paymentMethod, "customer", customer()));
        body.putAll(more);
        return body;
    }

    /** As an item of a bulk request. */
    public Map<String, Object> item() {
        return with("idempotency_key", key).body();
    }
}
