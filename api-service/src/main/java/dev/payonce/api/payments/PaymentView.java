package dev.payonce.api.payments;

import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentRequest;
import dev.payonce.core.payments.Status;
import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A payment as JSON. */
record PaymentView(
        String id,
        String status,
        int amount,
        String currency,
        String paymentMethod,
        @Nullable String customer,
        @Nullable String description,
        @Nullable String reference,
        @Nullable String batch,
        Map<String, String> metadata,
        String capture,
        String priority,
        String idempotencyKey,
        int version,
        int amountCaptured,
        int amountRefunded,
        boolean disputed,
        @Nullable String requestedAction,
        @Nullable Failure failure,
        @Nullable String gatewayReference,
        String createdAt,
        String updatedAt,
        @Nullable String succeededAt) {

    /** Always six decimals, so that times sort as text. */
    private static final DateTimeFormatter TIME =
            new DateTimeFormatterBuilder().appendInstant(6).toFormatter();

    record Event(String id, String type, String timestamp, PaymentView data) {
        static Event of(Payment then) {
            return new Event(then.eventId(), then.status().eventType(), time(then.updatedAt()), PaymentView.of(then));
        }
    }

    static PaymentView of(Payment payment) {
        PaymentRequest request = payment.request();
        Instant succeededAt = payment.succeededAt();
        return new PaymentView(
                payment.id().toString(),
                payment.status().toString(),
                request.money().amount(),
                request.money().currency().getCurrencyCode(),
                request.paymentMethod(),
                request.customer(),
                request.description(),
                request.reference(),
                request.batch(),
                request.metadata(),
                "automatic",
                request.bulk() ? "bulk" : "interactive",
                payment.idempotencyKey(),
                payment.version(),
                payment.status() == Status.SUCCEEDED ? request.money().amount() : 0,
                0,
                false,
                null,
                payment.failure(),
                payment.gatewayReference(),
                time(payment.createdAt()),
                time(payment.updatedAt()),
                succeededAt == null ? null : time(succeededAt));
    }

    private static String time(Instant time) {
        return TIME.format(time);
    }
}
