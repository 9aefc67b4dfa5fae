package dev.payonce.core.events;

import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentView;
import dev.payonce.core.refunds.Refund;
import dev.payonce.schema.generated.enums.EventType;
import dev.payonce.schema.generated.enums.PaymentStatus;
import dev.payonce.schema.generated.tables.records.EventRecord;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import java.time.Instant;
import java.util.Comparator;
import java.util.UUID;
import org.jooq.JSON;
import org.jspecify.annotations.Nullable;

/** Something that happened to a payment or a refund, with the object as it then was. */
public record Event(EventId id, Cursor cursor, EventType type, Instant timestamp, Object data) {
    /** An event's place in its account's feed. */
    public record Cursor(long place, long subject, int version) implements Comparable<Cursor> {
        static final Cursor START = new Cursor(0, 0, 0);

        private static final Comparator<Cursor> ORDER = Comparator.comparingLong(Cursor::place)
                .thenComparingLong(Cursor::subject)
                .thenComparingInt(Cursor::version);

        @Override
        public int compareTo(Cursor other) {
            return ORDER.compare(this, other);
        }
    }

    /** An event's primary key: the seq of its payment or refund, and the version of that. */
    public record Key(long subject, int version) {}

    public record View(String id, String type, Instant timestamp, Object data) {}

    public View view() {
        return new View(id.toString(), type.getLiteral(), timestamp, data);
    }

    /** Rebuilds the payment as it was at the event, by overwriting what may have changed in its row since. */
    static Event of(EventRecord event, PaymentRecord row, @Nullable JSON metadata) {
        boolean succeeded = event.getStatus() == PaymentStatus.succeeded;
        row.setVersion(event.getVersion());
        row.setUpdatedAt(event.getOccurredAt());
        row.setStatus(event.getStatus());
        row.setRequested(event.getRequested());
        row.setAmountRefunded(event.getAmountRefunded());
        row.setAmountRefundable(event.getAmountRefundable());
        row.setDisputed(event.getDisputed());
        row.setAmountCaptured(succeeded ? row.getAmountCaptured() : 0);
        row.setSucceededAt(succeeded ? row.getSucceededAt() : null);
        row.setGatewayReference(event.getHasReference() ? row.getGatewayReference() : null);
        row.setMetadata(metadata == null ? row.getMetadata() : metadata);
        return of(event, row.getId(), PaymentView.of(Payment.of(row)));
    }

    /** The same for a refund. */
    static Event of(EventRecord event, RefundRecord row) {
        row.setVersion(event.getVersion());
        row.setUpdatedAt(event.getOccurredAt());
        row.setStatus(event.getStatus());
        row.setFailure(event.getStatus() == PaymentStatus.failed ? row.getFailure() : null);
        row.setGatewayReference(event.getHasReference() ? row.getGatewayReference() : null);
        return of(event, row.getId(), Refund.of(row).view());
    }

    private static Event of(EventRecord event, UUID subject, Object data) {
        return new Event(
                EventId.of(subject, event.getOccurredAt(), event.getVersion()),
                new Cursor(event.getPlace(), event.getSubject(), event.getVersion()),
                event.getType(),
                event.getOccurredAt(),
                data);
    }
}
