package dev.payonce.core.charges;

import dev.payonce.core.money.Money;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.PaymentId;
import org.jspecify.annotations.Nullable;

/** The part of a payment that the gateway is told. It never changes. */
public record ChargeRequest(
        PaymentId id,
        Money money,
        String paymentMethod,
        @Nullable String customer,
        @Nullable GatewayOptions options,
        boolean manual) {}
