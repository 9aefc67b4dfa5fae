package dev.payonce.core.reconciliation;

import dev.payonce.schema.generated.enums.FindingKind;
import org.jspecify.annotations.Nullable;

/** A difference between our records and the gateway's. The ids are whatever text the gateway's object carries. */
public record Finding(
        FindingKind kind,
        @Nullable String paymentId,
        @Nullable String refundId,
        String gatewayReference,
        String detail) {}
