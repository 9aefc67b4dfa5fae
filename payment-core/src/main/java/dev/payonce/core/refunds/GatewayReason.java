package dev.payonce.core.refunds;

import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reasons for a refund that the gateway is told. Any other reason is the client's own text, and stays here. */
public enum GatewayReason {
    DUPLICATE,
    FRAUDULENT,
    REQUESTED_BY_CUSTOMER;

    public static Optional<GatewayReason> of(@Nullable String reason) {
        return Stream.of(values())
                .filter(known -> reason != null && known.name().equalsIgnoreCase(reason.strip()))
                .findFirst();
    }
}
