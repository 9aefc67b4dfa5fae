package dev.payonce.rig;

import java.util.Map;
import java.util.UUID;

/** A payment to ask for. Its key is also its customer, so a gateway fault can be aimed at it beforehand. */
public record Order(String key, int amount, String currency, String paymentMethod) {
    public static final String GOOD_CARD = "pm_card_visa";
    public static final String DECLINED_CARD = "pm_card_visa_chargeDeclined";

    public static Order of(String paymentMethod) {
        return new Order(UUID.randomUUID().toString(), 1999, "USD", paymentMethod);
    }

    public static Order good() {
        return of(GOOD_CARD);
    }

    public Order costing(int amount, String currency) {
        return new Order(key, amount, currency, paymentMethod);
    }

    public String customer() {
        return "cus_" + key;
    }

    public Map<String, Object> body() {
        return Map.of("amount", amount, "currency", currency, "payment_method", paymentMethod, "customer", customer());
    }
}
