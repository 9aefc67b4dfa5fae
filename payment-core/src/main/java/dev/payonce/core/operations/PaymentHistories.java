package dev.payonce.core.operations;

import static dev.payonce.schema.generated.Tables.FINDING;
import static dev.payonce.schema.generated.Tables.REFUND;
import static org.jooq.Records.mapping;
import static org.jooq.impl.DSL.inline;

import dev.payonce.core.events.EventId;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.refunds.Refund;
import dev.payonce.core.webhooks.WebhookUrl;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** What has happened to a payment and its refunds, and what is due next. Each list has the latest entries. */
public record PaymentHistories(Database database) {
    public static final int MAX_ENTRIES = 100;

    private static final SqlFile<Change> EVENTS = load("history-events.sql", Change.class);
    private static final SqlFile<FailedTry> TRIES = load("history-tries.sql", FailedTry.class);
    private static final SqlFile<Work> WORK = load("history-work.sql", Work.class);
    private static final SqlFile<Delivery> DELIVERIES = load("history-deliveries.sql", Delivery.class);

    /** An event. Here and below, {@code refundId} is null for the payment itself. */
    public record Change(
            UUID subject,
            @Nullable String refundId,
            Instant occurredAt,
            int version,
            String type,
            @Nullable String requested,
            @Nullable Long amountRefunded,
            boolean newMetadata) {
        String eventId() {
            return EventId.of(subject, occurredAt, version).toString();
        }
    }

    public record FailedTry(@Nullable String refundId, Instant triedAt, Instant nextTryAt, String error) {}

    /** An outbox row. */
    public record Work(
            @Nullable String refundId,
            String state,
            Instant dueAt,
            int failures,
            int priority,
            @Nullable String lastError) {
        public boolean isWaiting() {
            return state.equals("waiting");
        }
    }

    public record Delivery(
            String url,
            String eventType,
            int attempt,
            @Nullable String error,
            @Nullable Integer statusCode,
            int durationMs,
            Instant triedAt,
            @Nullable Instant nextTryAt) {
        public Delivery {
            url = WebhookUrl.masked(url);
        }
    }

    /** A difference from the gateway that no operator has resolved. */
    public record OpenFinding(Instant foundAt, String kind, String gatewayReference, String detail) {}

    /** Newest first, except the work, of which the soonest is first. */
    public record History(
            List<Change> changes,
            List<FailedTry> tries,
            List<Work> work,
            List<Refund> refunds,
            List<Delivery> deliveries,
            List<OpenFinding> findings) {}

    public History of(Payment payment) {
        return database.statement(sql -> {
            List<Change> changes = EVENTS.with("seq", payment.seq()).fetch(sql);
            List<String> eventIds = changes.stream().map(Change::eventId).toList();
            return new History(
                    changes,
                    TRIES.with("seq", payment.seq()).fetch(sql),
                    WORK.with("seq", payment.seq()).fetch(sql),
                    sql.selectFrom(REFUND)
                            .where(REFUND.PAYMENT_SEQ.eq(payment.seq()))
                            .orderBy(REFUND.CREATED_AT.desc())
                            .limit(inline(MAX_ENTRIES))
                            .fetch(Refund::of),
                    DELIVERIES.with("event_ids", eventIds).fetch(sql),
                    findings(sql, payment.id().toString()));
        });
    }

    private static <R> SqlFile<R> load(String file, Class<R> row) {
        return SqlFile.load(PaymentHistories.class, file, row, Map.of("MAX_ENTRIES", MAX_ENTRIES));
    }

    private static List<OpenFinding> findings(DSLContext sql, String paymentId) {
        var open = DSL.selectFrom(FINDING).where(FINDING.RESOLVED_AT.isNull(), FINDING.PAYMENT_ID.eq(paymentId));
        return sql.select(FINDING.FOUND_AT, FINDING.KIND.cast(String.class), FINDING.GATEWAY_REFERENCE, FINDING.DETAIL)
                .distinctOn(FINDING.KIND.cast(String.class), FINDING.GATEWAY_REFERENCE)
                .from(open.orderBy(FINDING.SEQ).limit(inline(MAX_ENTRIES)).asTable(FINDING))
                .fetch(mapping(OpenFinding::new));
    }
}
