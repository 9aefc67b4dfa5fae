package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.OUTBOX;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static org.jooq.impl.DSL.inline;

import dev.payonce.core.Queries;
import dev.payonce.core.payments.store.PaymentRepairs;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.util.List;
import java.util.Map;
import org.jooq.Condition;
import org.jooq.Record2;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Gives the outbox rows of held payments a priority that is never published, and takes it back after the release. It is
 * the send permission that keeps them from being charged. This only keeps them from using up the gateway's rate.
 */
public record RestoreHolds(Database database) {
    private static final int CHUNK = 2000;
    private static final SqlFile<Void> RELEASE =
            SqlFile.load(RestoreHolds.class, "release.sql", Void.class, Outbox.SQL_CONSTANTS, Map.of("CHUNK", CHUNK));

    /** {@code last} is the id of the chunk's last outbox row, or null if there was none left. */
    public record Chunk(@Nullable Long last, long held) {}

    /** Goes through a chunk of the outbox. The lost commits may have changed any of its subjects, or sent any refund. */
    public Chunk holdSome(long afterId) {
        Condition isHeld =
                DSL.exists(DSL.selectOne().from(Queries.lookup(PAYMENT, PAYMENT.SEQ.eq(OUTBOX.ID), Restores.HELD)));
        return database.transaction(sql -> {
            var chunk = sql.select(OUTBOX.ID, isHeld)
                    .from(OUTBOX)
                    .where(OUTBOX.ID.gt(afterId))
                    .orderBy(OUTBOX.ID)
                    .limit(inline(CHUNK))
                    .fetch();
            List<Long> ids = chunk.map(Record2::value1);
            List<Long> held =
                    chunk.stream().filter(Record2::value2).map(Record2::value1).toList();
            PaymentRepairs.skipVersions(sql, ids);
            RefundStore.assumeSent(sql, ids);
            Outbox.resetAfterRestore(sql, ids, held);
            return new Chunk(ids.isEmpty() ? null : ids.getLast(), held.size());
        });
    }

    /** Once the restore is released, gives a chunk of the rows their priority back. Returns whether there may be more. */
    public boolean releaseSome() {
        return database.statement(RELEASE.call()::execute) == CHUNK;
    }
}
