package dev.payonce.core.payments;

import dev.payonce.schema.generated.enums.PaymentStatus;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;

/** Where a payment or a refund stands. {@link #next()} has a payment's transitions, {@code Refund.after} a refund's. */
public enum Status {
    PENDING,
    PROCESSING,
    UNKNOWN,
    AUTHORIZED,
    SUCCEEDED,
    FAILED,
    CANCELED;

    public static final Set<Status> UNFINISHED = where(status -> !status.isFinal());

    /** Payonce is still working towards an outcome. An authorization, in contrast, waits for its client. */
    public static final Set<Status> IN_PROGRESS = where(status -> !status.isFinal() && status != AUTHORIZED);

    /** The unfinished statuses in which a payment may lack the mark, so that no confirm of it can be on its way. */
    public static final Set<Status> BEFORE_CONFIRM =
            where(status -> status == PROCESSING || status.canBecome(PROCESSING));

    public static final Set<Status> UNPAID = where(status -> status.isFinal() && status != SUCCEEDED);

    /** The sets, by the names that {@code .sql} files use. */
    public static final Map<String, Set<Status>> SQL_CONSTANTS = Map.of(
            "UNFINISHED", UNFINISHED, "IN_PROGRESS", IN_PROGRESS, "BEFORE_CONFIRM", BEFORE_CONFIRM, "UNPAID", UNPAID);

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

    public boolean canBecome(Status status) {
        return next().contains(status);
    }

    public boolean isFinal() {
        return next().isEmpty();
    }

    public static Set<Status> where(Predicate<Status> test) {
        EnumSet<Status> statuses = EnumSet.allOf(Status.class);
        statuses.removeIf(test.negate());
        return Collections.unmodifiableSet(statuses);
    }

    /** The statuses are literals, so that a partial index can match. */
    public static Condition in(Field<PaymentStatus> column, Set<Status> statuses) {
        return column.in(statuses.stream().map(Status::stored).map(DSL::inline).toList());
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
