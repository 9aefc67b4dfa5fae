package dev.payonce.core.charges;

import dev.payonce.core.money.Money;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.PaymentId;
import org.jspecify.annotations.Nullable;

/** The part of a payment that the gateway is told. Only an erasure changes it, by removing the options. */
public record ChargeRequest(
        PaymentId id,
        Money money,
        String paymentMethod,
        @Nullable String customer,
        @Nullable GatewayOptions options,
        boolean manual) {}
