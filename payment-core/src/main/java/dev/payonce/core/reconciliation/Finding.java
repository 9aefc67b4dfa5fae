package dev.payonce.core.reconciliation;

import dev.payonce.core.gateway.GatewayIntent;
import dev.payonce.core.payments.Status;
import dev.payonce.schema.generated.enums.FindingKind;
import org.jspecify.annotations.Nullable;

/** A difference between our records and the gateway's. The ids are whatever text the gateway's object carries. */
public record Finding(
        FindingKind kind,
        @Nullable String paymentId,
        @Nullable String refundId,
        String gatewayReference,
        String detail) {
    // A worker finds these two by itself as well, and must say the same, or a resolved one would come back.

    public static Finding missingIntent(String paymentId, String intent) {
        String detail = "The payment succeeded, and the gateway has no such intent.";
        return new Finding(FindingKind.missing_at_gateway, paymentId, null, intent, detail);
    }

    public static Finding statusDiffers(String paymentId, Status status, GatewayIntent intent) {
        String detail = "The intent is %s, and the payment %s.".formatted(intent.status(), status);
        return new Finding(FindingKind.status_differs, paymentId, null, intent.id(), detail);
    }
}
