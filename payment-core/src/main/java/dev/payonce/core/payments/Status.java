package dev.payonce.core.payments;

import dev.payonce.schema.generated.enums.PaymentStatus;
import java.util.Locale;
import java.util.Set;

/** Where a payment or a refund stands. Nothing but {@link #next()} decides which status of a payment may follow which. */
public enum Status {
    PENDING,
    PROCESSING,
    UNKNOWN,
    AUTHORIZED,
    SUCCEEDED,
    FAILED,
    CANCELED;

    private final String label = name().toLowerCase(Locale.ROOT);

    /** The transition table. */
    public Set<Status> next() {
        return switch (this) {
            case PENDING -> Set.of(PROCESSING, FAILED, CANCELED);
            case PROCESSING -> Set.of(UNKNOWN, AUTHORIZED, SUCCEEDED, FAILED, CANCELED);
            case UNKNOWN -> Set.of(AUTHORIZED, SUCCEEDED, FAILED, CANCELED);
            case AUTHORIZED -> Set.of(SUCCEEDED, FAILED, CANCELED);
            case SUCCEEDED, FAILED, CANCELED -> Set.of();
        };
    }

    public boolean isFinal() {
        return next().isEmpty();
    }

    public static Status of(PaymentStatus stored) {
        return valueOf(stored.getLiteral().toUpperCase(Locale.ROOT));
    }

    public PaymentStatus stored() {
        return PaymentStatus.valueOf(label);
    }

    /** As clients and the database spell it. */
    @Override
    public String toString() {
        return label;
    }
}
