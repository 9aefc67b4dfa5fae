package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNull;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.events.Announce;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.FencedWrites;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.impl.DSL;

/** A worker's way to refunds. */
public final class RefundStore implements AutoCloseable {
    /** A marked send is assumed to take effect within this time or never. */
    public static final Duration QUIET_TIME = Duration.ofHours(1);

    /** With the quiet time, well within the 24 hours for which the gateway remembers a key. */
    private static final Duration ROUND = Duration.ofHours(12);

    /**
     * A refund as a worker finds it, before it asks the gateway.
     *
     * @param untilQuiet how long it then was until the latest send could no longer take effect
     */
    public record Job(
            Refund refund,
            long paymentSeq,
            String intent,
            long captured,
            RefundState state,
            boolean aged,
            Duration untilQuiet) {}

    /** One write by a worker, to the version of the refund that it last saw. */
    public record Write(
            Lease lease,
            long paymentSeq,
            int version,
            RefundState before,
            RefundState after,
            NextStep next,
            boolean sends)
            implements FencedWrites.Write {
        public Write {
            if (after.status() != before.status()
                    && !Refund.after(before.status()).contains(after.status())) {
                throw new IllegalStateException(
                        "A refund cannot go from " + before.status() + " to " + after.status() + ".");
            }
        }

        /** Whether it records that nothing was sent, which a database that may have lost commits cannot know. */
        boolean deniesRefund() {
            return after.reference() == null
                    && (after.status() == Status.FAILED || (before.mayHaveBeenSent() && !after.mayHaveBeenSent()));
        }

        public boolean alters() {
            return sends || !after.equals(before);
        }
    }

    private static final ArrayColumns<Write> CHANGES = FencedWrites.<Write>columns()
            .and("payment_seq", "bigint", Write::paymentSeq)
            .and("was_version", "int", Write::version)
            .and("was_status", "payment_status", each -> each.before().status())
            .and("status", "payment_status", each -> each.after().status())
            .and("round", "int", each -> each.after().round())
            .and("marked", "boolean", each -> each.after().mayHaveBeenSent())
            .and("closed", "boolean", each -> each.after().closed())
            .and("late", "boolean", each -> each.after().mayCompleteLate())
            .and("denies_refund", "boolean", Write::deniesRefund)
            .and("reference", "text", each -> each.after().reference())
            .and("failure", "json", each -> JsonColumns.json(each.after().failure()))
            .and("sends", "boolean", Write::sends)
            .and("alters", "boolean", Write::alters);

    private static final String JUDGE = """
            select change.*, refund.amount, refund.outside,
                case when denies_refund and not (select is_checked()) then 'paused'
                     when not sends then 'granted'
                     when %s <= %d then 'paused'
                     when change.round = refund.round and refund.round_began_at <= now() - interval '%s' then 'expired'
                     else 'granted' end as verdict
            from $changes,
                lateral (select seq from payment where seq = change.payment_seq for no key update $wait) payment,
                lateral (select seq, version, amount, round, round_began_at, idempotency_key is null as outside
                         from refund where seq = change.id and payment.seq is not null for no key update $wait) refund,
                lateral (select lease from outbox where id = refund.seq for update $wait) work
            where work.lease = change.lease and refund.version = change.was_version
            """.formatted(SendPermission.PAUSED_FROM, Priority.INTERACTIVE.rank(), ROUND);

    private static final String WRITES = """
            altered as (
                update refund set version = version + 1, updated_at = now(),
                    (status, round, round_closed, may_complete_late, gateway_reference, failure, marked_at, round_began_at) =
                    (select status, round, closed, late, reference, failure,
                            case when sends then now() when marked then marked_at end,
                            case when marked then coalesce(case when held.round = refund.round then round_began_at end, now()) end
                     from held where held.id = refund.seq)
                where seq = any(array(select id from held where alters))
                returning *),
            announced as (%s),
            ended as materialized (select * from held where status <> was_status and status in ('succeeded', 'failed')),
            booked as (
                update payment set version = version + 1, updated_at = now(),
                    (amount_refunded, amount_reserved, amount_outside) =
                    (select amount_refunded + coalesce(sum(amount) filter (where status = 'succeeded'), 0)
                                            - coalesce(sum(amount) filter (where was_status = 'succeeded'), 0),
                            amount_reserved - coalesce(sum(amount) filter (where status = 'failed' and not outside), 0),
                            amount_outside - coalesce(sum(amount) filter (where status = 'failed' and outside), 0)
                     from ended where ended.payment_seq = payment.seq)
                where seq = any(array(select payment_seq from ended))
                returning %s),
            told as (%s)
            """.formatted(
                    Announce.refunds(
                            "altered where status <> 'processing' and seq = any(array(select id from held where status <> was_status))",
                            "'refund.' || status"),
                    Announce.PAYMENT_COLUMNS,
                    Announce.payments("booked", "'payment.updated'"));

    private static final Field<String> INTENT = DSL.field(
                    DSL.select(PAYMENT.GATEWAY_REFERENCE).from(PAYMENT).where(PAYMENT.SEQ.eq(REFUND.PAYMENT_SEQ)))
            .as("intent");

    private static final Field<Long> CAPTURED = DSL.field(
                    DSL.select(PAYMENT.AMOUNT_CAPTURED).from(PAYMENT).where(PAYMENT.SEQ.eq(REFUND.PAYMENT_SEQ)))
            .as("captured");

    private final Database database;
    private final FencedWrites<Write> writes;

    public RefundStore(Database database, int slots, MeterRegistry meters) {
        this.database = database;
        this.writes =
                new FencedWrites<>(database, new FencedWrites.Sql<>("refund", CHANGES, JUDGE, WRITES), slots, meters);
    }

    /** Refunds that were read together. Each is decoded when it is asked for, so a bad one fails alone. */
    public record Jobs(Map<Long, Record> rows) {
        public Job of(Claim claim) {
            return job(
                    requireNonNull(rows.get(claim.lease().id()), "The outbox row names no refund."), claim.claimedAt());
        }
    }

    /** Reads the refunds among the claims, in one statement. */
    public Jobs read(List<Claim> claims) {
        Long[] seqs = claims.stream()
                .filter(claim -> claim.kind() == OutboxKind.refund)
                .map(claim -> claim.lease().id())
                .toArray(Long[]::new);
        return new Jobs(database.statement(sql -> sql.select(REFUND.fields())
                .select(INTENT, CAPTURED)
                .from(REFUND)
                .where(REFUND.SEQ.eq(DSL.any(seqs)))
                .fetchMap(REFUND.SEQ)));
    }

    /** Judges the refund's times against the database's time at the claim. */
    private static Job job(Record found, Instant claimedAt) {
        RefundRecord row = found.into(REFUND);
        Refund refund = Refund.of(row);
        boolean marked = row.getMarkedAt() != null;
        return new Job(
                refund,
                row.getPaymentSeq(),
                found.get(INTENT),
                found.get(CAPTURED),
                new RefundState(
                        refund.status(),
                        row.getRound(),
                        marked,
                        row.getRoundClosed(),
                        row.getMayCompleteLate(),
                        refund.gatewayReference(),
                        refund.failure()),
                marked && !claimedAt.isBefore(row.getRoundBeganAt().plus(ROUND)),
                marked ? Duration.between(claimedAt, row.getMarkedAt().plus(QUIET_TIME)) : Duration.ZERO);
    }

    /**
     * Commits the write if the verdict is {@link SendPermission#GRANTED}. Empty if the lease has passed on, and then too nothing is
     * written.
     */
    public Optional<SendPermission> writeIfLeased(Write write) {
        return writes.submit(write).map(SendPermission::of);
    }

    @Override
    public void close() {
        writes.close();
    }
}
