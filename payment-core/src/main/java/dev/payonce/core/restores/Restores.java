package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.RESTORE;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.ResultPage;
import dev.payonce.core.payments.Refusal;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.RestoreStatus;
import dev.payonce.schema.generated.tables.records.RestoreRecord;
import java.time.Instant;
import java.util.Optional;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** The losses of commits that workers have noticed, as an operator sees them. */
public record Restores(Database database) {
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
            @Nullable Instant releasedAt) {

        static View of(RestoreRecord row) {
            return new View(
                    row.getSeq(),
                    row.getId(),
                    row.getStatus().getLiteral(),
                    row.getDetectedAt(),
                    row.getLostFrom(),
                    row.getReason(),
                    row.getAdopted(),
                    row.getHeld(),
                    row.getReleasedAt());
        }
    }

    /** Newest first. */
    public ResultPage<View> list(long beforeSeq, int limit) {
        return ResultPage.of(
                database.statement(sql -> sql.selectFrom(RESTORE)
                        .where(RESTORE.SEQ.lt(beforeSeq))
                        .orderBy(RESTORE.SEQ.desc())
                        .limit(DSL.inline(limit + 1))
                        .fetch(View::of)),
                limit);
    }

    public Optional<View> find(String id) {
        return database.statement(sql -> sql.fetchOptional(RESTORE, RESTORE.ID.eq(id)))
                .map(View::of);
    }

    /** Also releases the earlier ones, whose payments it holds too. Releasing twice keeps the first time. */
    public View release(View restore) {
        if (restore.status().equals(RestoreStatus.repairing.getLiteral())) {
            throw new Refusal(Refusal.Kind.CONFLICT, "It is still being repaired. Release it once it is held.");
        }
        database.statement(sql -> sql.update(RESTORE)
                .set(RESTORE.STATUS, RestoreStatus.released)
                .set(RESTORE.RELEASED_AT, DSL.currentInstant())
                .where(RESTORE.SEQ.le(restore.seq()), RESTORE.STATUS.eq(RestoreStatus.held))
                .execute());
        return find(restore.id()).orElseThrow();
    }
}
