package dev.payonce.core.payments;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A payment as JSON. */
public record PaymentView(
        String id,
        String status,
        long amount,
        String currency,
        String paymentMethod,
        @Nullable String customer,
        @Nullable String description,
        @Nullable String reference,
        @Nullable String batch,
        @Nullable String uniqueKey,
        Map<String, String> metadata,
        @Nullable GatewayOptions gatewayOptions,
        String capture,
        String priority,
        @Nullable Instant scheduledAt,
        @Nullable Instant expiresAt,
        String idempotencyKey,
        int version,
        long amountCaptured,
        long amountRefunded,
        long amountRefundable,
        boolean disputed,
        @Nullable String requestedAction,
        @Nullable Failure failure,
        @Nullable String gatewayReference,
        Instant createdAt,
        Instant updatedAt,
        @Nullable Instant succeededAt,
        @Nullable Instant erasedAt) {

    public static PaymentView of(Payment payment) {
        PaymentRequest request = payment.request();
        return new PaymentView(
                payment.id().toString(),
                payment.status().toString(),
                request.money().amount(),
                request.money().currency().getCurrencyCode(),
                request.paymentMethod(),
                request.customer(),
                request.labels().description(),
                request.labels().reference(),
                request.labels().batch(),
                request.labels().uniqueKey(),
                request.labels().metadata(),
                request.gatewayOptions(),
                request.manual() ? "manual" : "automatic",
                request.priorityLabel(),
                request.timing().scheduledAt(),
                request.timing().expiresAt(),
                payment.idempotencyKey(),
                payment.version(),
                payment.balance().captured(),
                payment.balance().refunded(),
                payment.balance().refundable(),
                payment.balance().disputed(),
                payment.requested() == null ? null : payment.requested().getLiteral(),
                payment.failure(),
                payment.gatewayReference(),
                payment.createdAt(),
                payment.updatedAt(),
                payment.succeededAt(),
                payment.erasedAt());
    }
}
