package dev.payonce.rivals.library;

import dev.payonce.core.charges.ChargeRequest;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.PaymentId;
import java.util.UUID;
import tools.jackson.databind.json.JsonMapper;

/** What a library carries to the worker. It holds the whole order, which spares the worker a read. */
public record Job(long seq, UUID id, long amount, String currency, String paymentMethod) {
    static Job parse(String json) {
        return JsonMapper.shared().readValue(json, Job.class);
    }

    String json() {
        return JsonMapper.shared().writeValueAsString(this);
    }

    ChargeRequest order() {
        return new ChargeRequest(new PaymentId(id), Money.of(amount, currency), paymentMethod, null, null, false);
    }
}
