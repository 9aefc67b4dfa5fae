package dev.payonce.core.refunds;

import dev.payonce.core.Labeled;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The reasons for a refund that the gateway is told. Any other reason is the client's own text, and stays here. */
public enum GatewayReason implements Labeled {
    DUPLICATE,
    FRAUDULENT,
    REQUESTED_BY_CUSTOMER;

    public static Optional<GatewayReason> of(@Nullable String reason) {
        return Optional.ofNullable(reason).flatMap(text -> Labeled.parse(values(), text));
    }
}
