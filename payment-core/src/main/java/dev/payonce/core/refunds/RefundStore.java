package dev.payonce.core.refunds;

import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNull;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Payments;
import dev.payonce.core.payments.Status;
import dev.payonce.outbox.FencedWrites;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.OutboxKind;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.impl.DSL;

/** A worker's reads and writes of refunds. */
public final class RefundStore implements AutoCloseable {
    /** A marked send is assumed to take effect within this time or never. */
    public static final Duration QUIET_TIME = Duration.ofHours(1);

    /** How long one idempotency key is used. With the quiet time, well within the 24 hours for which the gateway remembers a key. */
    private static final Duration ROUND = Duration.ofHours(12);

    /**
     * A refund as a worker finds it, before it asks the gateway.
     *
     * @param aged whether its idempotency key is too old to be sent again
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
            .and("payment_seq", Write::paymentSeq)
            .and("was_version", Write::version)
            .and("was_status", each -> each.before().status())
            .and("status", each -> each.after().status())
            .and("round", each -> each.after().round())
            .and("marked", each -> each.after().mayHaveBeenSent())
            .and("closed", each -> each.after().keySpent())
            .and("late", each -> each.after().mayCompleteLate())
            .and("denies_refund", Write::deniesRefund)
            .and("reference", each -> each.after().reference())
            .and("failure", each -> JsonColumns.json(each.after().failure()))
            .and("sends", Write::sends)
            .and("alters", Write::alters);

    private static final FencedWrites.Statement WRITE = FencedWrites.Statement.load(
            RefundStore.class, "write-refunds.sql", Map.of("ROUND", ROUND, "UNFINISHED", Status.UNFINISHED));

    private static final SqlFile<Void> CORRECT = SqlFile.load(RefundStore.class, "correct-amount.sql", Void.class);
    private static final SqlFile<Void> ASSUME_SENT = SqlFile.load(
            RefundStore.class, "assume-sent.sql", Void.class, Map.of("VERSIONS_SKIPPED", Payment.VERSIONS_SKIPPED));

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
        this.writes = new FencedWrites<>("refund", WRITE, CHANGES, database, slots, meters);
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

    /** Part of a repair's transaction. Seqs that are not those of refunds are ignored. */
    public static void assumeSent(DSLContext sql, List<Long> seqs) {
        ASSUME_SENT.with("seqs", seqs).execute(sql);
    }

    /** Gives the refund the gateway's amount and the next version. False if it is no longer at this version. */
    public boolean correctAmount(Job job, int version, GatewayRefund found) {
        var refund = CORRECT.with("seq", job.refund().seq()).with("version", version);
        var correct = refund.with("amount", found.amount()).with("reference", found.id());
        return database.transaction(sql -> {
            Payments.lock(sql, job.paymentSeq());
            return correct.execute(sql) == 1;
        });
    }

    /** Commits the write only if it answers {@link SendPermission#GRANTED}. Empty if the lease is no longer valid. */
    public Optional<SendPermission> writeIfLeased(Write write) {
        return writes.submit(write).map(SendPermission::of);
    }

    @Override
    public void close() {
        writes.close();
    }
}
