package dev.payonce.core.operations;

import static dev.payonce.schema.generated.Tables.REFUND;

import dev.payonce.core.events.EventId;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.refunds.Refund;
import dev.payonce.platform.db.Database;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** What has happened to a payment and its refunds, and what is due next. Each list holds the latest entries. */
public final class PaymentHistories {
    public static final int MAX_ENTRIES = 100;

    private static final String SUBJECTS = """
            (select seq, id, null as refund_id from payment where seq = {0}
             union all
             select seq, id, 're_' || replace(id::text, '-', '') from refund where payment_seq = {0}) subjects""";

    private static final String EVENTS = """
            select id as subject, refund_id, latest.* from %s, lateral (
                select occurred_at, version, type::text, requested::text, amount_refunded,
                    old_metadata is not null as new_metadata
                from event where subject = subjects.seq order by version desc limit %d) latest
            order by occurred_at desc, version desc limit %2$d
            """.formatted(SUBJECTS, MAX_ENTRIES);

    // The first few are always there, since they hold the cause and its Request-Id, and the rest may be weeks of
    // waiting.
    private static final String TRIES = """
            select refund_id, tried_at, next_try_at, error from (
                select refund_id, tries.* from %s, lateral (
                    select distinct on (seq) * from (
                        (select *, true as early from failed_try where subject = subjects.seq order by seq limit 5)
                        union all
                        (select *, false from failed_try where subject = subjects.seq order by seq desc limit %d)) both_ends
                    order by seq, early desc) tries
                order by early desc, tried_at desc limit %2$d) kept
            order by tried_at desc
            """.formatted(SUBJECTS, MAX_ENTRIES);

    private static final String WORK = """
            select refund_id, work.* from %s, lateral (
                select state::text, due_at, failures from outbox where id = subjects.seq limit 1) work
            order by due_at limit %d
            """.formatted(SUBJECTS, MAX_ENTRIES);

    private static final String DELIVERIES = """
            select (select url from endpoint where seq = endpoint_seq), event_type::text, attempt, error,
                status_code, duration_ms, tried_at, next_try_at
            from unnest({0}::text[]) wanted, lateral (
                select * from delivery
                where substr(event_id, 37, 8) collate "C" = substr(wanted, 37, 8) and event_id = wanted offset 0) tries
            order by tried_at desc limit %d
            """.formatted(MAX_ENTRIES);

    private static final String FINDINGS = """
            select distinct on (kind, gateway_reference)
                found_at, kind::text, gateway_reference, detail
            from (select * from finding where resolved_at is null and payment_id = ? order by seq limit %d) open
            """.formatted(MAX_ENTRIES);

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
    public record Work(@Nullable String refundId, String state, Instant dueAt, int failures) {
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
            @Nullable Instant nextTryAt) {}

    /** A difference from the gateway that nobody has marked as resolved. */
    public record OpenFinding(Instant foundAt, String kind, String gatewayReference, String detail) {}

    /** Newest first, except the work, of which the soonest is first. */
    public record History(
            List<Change> changes,
            List<FailedTry> tries,
            List<Work> work,
            List<Refund> refunds,
            List<Delivery> deliveries,
            List<OpenFinding> findings) {}

    private final Database database;

    public PaymentHistories(Database database) {
        this.database = database;
    }

    public History of(Payment payment) {
        Field<Long> seq = DSL.val(payment.seq());
        return database.statement(sql -> {
            List<Change> changes = sql.fetch(EVENTS, seq).into(Change.class);
            Field<String[]> eventIds =
                    DSL.val(changes.stream().map(Change::eventId).toArray(String[]::new));
            return new History(
                    changes,
                    sql.fetch(TRIES, seq).into(FailedTry.class),
                    sql.fetch(WORK, seq).into(Work.class),
                    sql.selectFrom(REFUND)
                            .where(REFUND.PAYMENT_SEQ.eq(seq))
                            .orderBy(REFUND.CREATED_AT.desc())
                            .limit(DSL.inline(MAX_ENTRIES))
                            .fetch(Refund::of),
                    sql.fetch(DELIVERIES, eventIds).into(Delivery.class),
                    sql.fetch(FINDINGS, payment.id().toString()).into(OpenFinding.class));
        });
    }
}
