package dev.payonce.core.charges;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static java.util.stream.Collectors.joining;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.schema.generated.enums.OutboxKind;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.impl.DSL;

/**
 * A leased outbox row, with its payment if it is a payment's. That is decoded only when asked for, so one that cannot be
 * decoded fails its own attempt and not the claims beside it.
 */
public final class Claim {
    private static final Field<String> GATE = DSL.field("gate", String.class);

    private static final List<Field<?>> OF_PAYMENT = List.of(
            PAYMENT.ID,
            PAYMENT.AMOUNT,
            PAYMENT.CURRENCY,
            PAYMENT.PAYMENT_METHOD,
            PAYMENT.CUSTOMER,
            PAYMENT.GATEWAY_OPTIONS,
            PAYMENT.MANUAL,
            PAYMENT.BULK,
            PAYMENT.CREATED_AT,
            PAYMENT.UPDATED_AT,
            PAYMENT.SCHEDULED_AT,
            PAYMENT.STATUS,
            PAYMENT.CREATE_ROUND,
            PAYMENT.GATEWAY_REFERENCE,
            PAYMENT.MARKED,
            PAYMENT.REQUESTED,
            PAYMENT.AMOUNT_TO_CAPTURE,
            PAYMENT.FAILURE);

    private static final List<Field<?>> COLUMNS = Stream.of(Outbox.CLAIMED, OF_PAYMENT, List.<Field<?>>of(GATE))
            .flatMap(List::stream)
            .toList();

    private static final String STATEMENT = """
            with claimed as (%s)
            select claimed.*, found.*
            from claimed left join lateral (select %s, %s as gate from payment where seq = claimed.id limit 1) found on true
            """.formatted(
            Outbox.CLAIM, OF_PAYMENT.stream().map(Field::getName).collect(joining(", ")), SendPermission.OF_PAYMENT);

    private final Record row;
    private final Lease lease;

    private Claim(Record row) {
        this.row = row;
        this.lease = Lease.of(row);
    }

    /** Claims those of the rows that are queued, in one statement. */
    public static List<Claim> all(DSLContext sql, List<Long> outboxIds) {
        return sql.resultQuery(STATEMENT, (Object) outboxIds.toArray(Long[]::new))
                .coerce(COLUMNS)
                .fetch(Claim::new);
    }

    public Lease lease() {
        return lease;
    }

    public OutboxKind kind() {
        return row.get(OUTBOX.KIND);
    }

    /** The database's time. */
    public Instant claimedAt() {
        return row.get(Outbox.CLAIMED_AT);
    }

    public Optional<PaymentId> paymentId() {
        return Optional.ofNullable(row.get(PAYMENT.ID)).map(PaymentId::new);
    }

    /** From the acceptance, or from the scheduled time if that is later, to this claim. */
    public Duration waited() {
        Instant accepted = row.get(PAYMENT.CREATED_AT);
        Instant scheduled = row.get(PAYMENT.SCHEDULED_AT);
        return Duration.between(scheduled != null && scheduled.isAfter(accepted) ? scheduled : accepted, claimedAt());
    }

    /** From the payment's last change to this claim. */
    public Duration unchangedFor() {
        return Duration.between(row.get(PAYMENT.UPDATED_AT), claimedAt());
    }

    public ChargeRequest order() {
        if (row.get(PAYMENT.ID) == null) {
            throw new IllegalStateException("The outbox row names no payment.");
        }
        return new ChargeRequest(
                new PaymentId(row.get(PAYMENT.ID)),
                Money.of(row.get(PAYMENT.AMOUNT), row.get(PAYMENT.CURRENCY)),
                row.get(PAYMENT.PAYMENT_METHOD),
                row.get(PAYMENT.CUSTOMER),
                JsonColumns.read(row.get(PAYMENT.GATEWAY_OPTIONS), GatewayOptions.class),
                row.get(PAYMENT.MANUAL));
    }

    /** As it stood when the row was claimed. */
    public ChargeState progress() {
        return new ChargeState(
                Status.of(row.get(PAYMENT.STATUS)),
                row.get(PAYMENT.CREATE_ROUND),
                row.get(PAYMENT.GATEWAY_REFERENCE),
                row.get(PAYMENT.MARKED),
                row.get(PAYMENT.REQUESTED),
                JsonColumns.read(row.get(PAYMENT.FAILURE), Failure.class),
                0);
    }

    /** As it stood when the row was claimed. This saves a create; the mark asks again. */
    public SendPermission gate() {
        return SendPermission.of(row.get(GATE));
    }

    public Duration untilScheduled() {
        return Duration.between(claimedAt(), row.get(PAYMENT.SCHEDULED_AT));
    }

    public Money toCapture() {
        return Money.of(row.get(PAYMENT.AMOUNT_TO_CAPTURE), row.get(PAYMENT.CURRENCY));
    }

    /** The priority that the client asked for. */
    public Priority priority() {
        return row.get(PAYMENT.BULK) ? Priority.BULK : Priority.INTERACTIVE;
    }
}
