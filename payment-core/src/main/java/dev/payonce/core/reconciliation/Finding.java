package dev.payonce.core.reconciliation;

import dev.payonce.schema.generated.enums.FindingKind;
import org.jspecify.annotations.Nullable;

/** One way in which our books and the gateway differ. An id is whatever text the gateway's object carries. */
public record Finding(
        FindingKind kind,
        @Nullable String paymentId,
        @Nullable String refundId,
        String gatewayReference,
        String detail) {}
