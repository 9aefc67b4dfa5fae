package dev.payonce.core.charges;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.money.Money;
import dev.payonce.core.payments.Failure;
import dev.payonce.core.payments.GatewayOptions;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.Priority;
import dev.payonce.schema.generated.enums.PaymentAction;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jooq.JSON;
import org.jspecify.annotations.Nullable;

/** A payment as it stood when its outbox row was claimed. */
public record ClaimedPayment(
        Lease lease,
        Instant claimedAt,
        ChargeState state,
        Columns stored,
        @Nullable JSON gatewayOptions) {
    /**
     * What {@code claim.sql} reads of it.
     *
     * @param unreadBytes the size of gateway options that were too large to be read with it
     */
    public record Columns(
            UUID paymentId,
            long amount,
            String currency,
            String paymentMethod,
            @Nullable String customer,
            @Nullable JSON gatewayOptions,
            int unreadBytes,
            boolean manual,
            boolean bulk,
            Instant createdAt,
            @Nullable Instant markedAndUnchangedSince,
            @Nullable Instant scheduledAt,
            Status status,
            int createRound,
            @Nullable String gatewayReference,
            boolean marked,
            @Nullable PaymentAction requested,
            @Nullable Long amountToCapture,
            @Nullable JSON failure,
            SendPermission permission) {

        ChargeState state() {
            Failure reason = JsonColumns.read(failure, Failure.class);
            return new ChargeState(status, createRound, gatewayReference, marked, requested, reason, 0);
        }
    }

    public ClaimedPayment with(JSON largeOptions) {
        return new ClaimedPayment(lease, claimedAt, state, stored, largeOptions);
    }

    public ChargeRequest request() {
        if (stored.unreadBytes > 0 && gatewayOptions == null) {
            throw new IllegalStateException("The payment's gateway options have not been read.");
        }
        return new ChargeRequest(
                new PaymentId(stored.paymentId),
                Money.of(stored.amount, stored.currency),
                stored.paymentMethod,
                stored.customer,
                JsonColumns.read(gatewayOptions, GatewayOptions.class),
                stored.manual);
    }

    /** Its customer, or else the payment itself. */
    public String party() {
        return requireNonNullElseGet(stored.customer, stored.paymentId::toString);
    }

    /** As of the claim. It only avoids creating an intent in vain: the write of the mark asks again, and decides. */
    public SendPermission permission() {
        return stored.permission;
    }

    /** From the acceptance, or from the scheduled time if that is later, to this claim. */
    public Duration waited() {
        Instant scheduled = stored.scheduledAt;
        return Duration.between(
                scheduled != null && scheduled.isAfter(stored.createdAt) ? scheduled : stored.createdAt, claimedAt);
    }

    /** From the last change of a marked payment to this claim. Zero for one that is not marked. */
    public Duration unchangedFor() {
        return Duration.between(requireNonNullElse(stored.markedAndUnchangedSince, claimedAt), claimedAt);
    }

    public Duration untilScheduled() {
        return Duration.between(claimedAt, requireNonNull(stored.scheduledAt));
    }

    public Money toCapture() {
        return Money.of(requireNonNull(stored.amountToCapture), stored.currency);
    }

    /** The priority that the client asked for. */
    public Priority priority() {
        return stored.bulk ? Priority.BULK : Priority.INTERACTIVE;
    }
}
