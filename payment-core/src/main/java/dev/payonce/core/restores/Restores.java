package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.FEED;
import static dev.payonce.schema.generated.Tables.HEARTBEAT;
import static dev.payonce.schema.generated.Tables.LOST_INTENT;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.RESTORE;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.Queries;
import dev.payonce.core.ResultPage;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.payments.store.PaymentRepairs;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.Routines;
import dev.payonce.schema.generated.enums.IntentStage;
import dev.payonce.schema.generated.enums.RestoreStatus;
import java.time.Instant;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Stores restores. Each is a loss of commits that is first repaired, then held, and then released by an operator. */
public record Restores(Database database) {
    static final Condition REPAIRING = RESTORE.STATUS.eq(DSL.inline(RestoreStatus.repairing));

    /** Whether a payment waits for the release of a restore. As a subquery, the time is read once for a statement. */
    static final Condition HELD = Queries.withoutIndex(
            PAYMENT.CREATED_AT.lt(DSL.select(Routines.heldBefore())).and(PaymentRepairs.UNMARKED));

    /**
     * A restore as JSON.
     *
     * @param adopted the confirmed intents that the database lacked
     * @param held the payments that had not started when the repair ended
     */
    public record View(
            @JsonIgnore long seq,
            String id,
            String status,
            Instant detectedAt,
            Instant lostFrom,
            String reason,
            long adopted,
            long held,
            @Nullable Instant releasedAt) {}

    /** Newest first. */
    public ResultPage<View> list(long beforeSeq, int limit) {
        return read(RESTORE.SEQ.lt(beforeSeq), limit);
    }

    public Optional<View> find(String id) {
        return read(RESTORE.ID.eq(id), 1).items().stream().findFirst();
    }

    public boolean holds(Payment payment) {
        return database.statement(sql -> sql.fetchExists(PAYMENT, PAYMENT.SEQ.eq(payment.seq()), HELD));
    }

    /** Also releases the earlier ones, whose payments it holds too. Releasing twice keeps the first time. */
    public View release(View restore) {
        if (restore.status().equals(RestoreStatus.repairing.getLiteral())) {
            throw new Refusal(Refusal.Kind.CONFLICT, "It is still being repaired. Release it once it is held.");
        }
        database.execute(sql -> sql.update(RESTORE)
                .set(RESTORE.STATUS, RestoreStatus.released)
                .set(RESTORE.RELEASED_AT, DSL.currentInstant())
                .where(RESTORE.SEQ.le(restore.seq()), RESTORE.STATUS.eq(RestoreStatus.held)));
        return find(restore.id()).orElseThrow();
    }

    private ResultPage<View> read(Condition which, int limit) {
        return database.statement(sql -> ResultPage.fetch(
                sql.selectFrom(RESTORE).where(which).orderBy(RESTORE.SEQ.desc()),
                limit,
                row -> new View(
                        row.getSeq(),
                        row.getId(),
                        row.getStatus().getLiteral(),
                        row.getDetectedAt(),
                        row.getLostFrom(),
                        row.getReason(),
                        row.getAdopted(),
                        row.getHeld(),
                        row.getReleasedAt())));
    }

    static boolean openIf(DSLContext sql, Condition condition, String reason) {
        return 1
                == sql.insertInto(RESTORE, RESTORE.LOST_FROM, RESTORE.ACCEPTED_BEFORE, RESTORE.REASON)
                        .select(DSL.select(HEARTBEAT.CHECKED_THROUGH, FEED.BEGAN_AT, DSL.val(reason))
                                .from(HEARTBEAT, FEED)
                                .where(condition))
                        .onConflictDoNothing()
                        .execute();
    }

    /** Counts the confirmed intents that are about to be adopted. A second restore may have moved the incarnation's start. */
    static int beginRepair(DSLContext sql) {
        var confirmed = DSL.select(DSL.count().coerce(Long.class))
                .from(LOST_INTENT)
                .where(LOST_INTENT.STAGE.gt(IntentStage.unconfirmed))
                .andNot(LOST_INTENT.OFFERED);
        return sql.update(RESTORE)
                .set(RESTORE.ACCEPTED_BEFORE, DSL.select(FEED.BEGAN_AT).from(FEED))
                .set(RESTORE.ADOPTED, DSL.greatest(RESTORE.ADOPTED, DSL.field(confirmed)))
                .where(REPAIRING)
                .execute();
    }

    static void endRepair(DSLContext sql, long held) {
        sql.update(RESTORE)
                .set(RESTORE.STATUS, RestoreStatus.held)
                .set(RESTORE.HELD, held)
                .where(REPAIRING)
                .execute();
    }
}
