package dev.payonce.core.restores;

import dev.payonce.core.payments.store.PaymentRepairs;
import dev.payonce.core.refunds.RefundStore;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Sets aside the work that a restore holds, and brings it back. The gate is what keeps it from being charged; this only
 * keeps it from using up the gateway's rate, and from standing in the way of new payments.
 */
public record RestoreHolds(Database database) {
    private static final int CHUNK = 2000;

    private static final String HOLD = """
            select id, exists (
                select from payment
                where seq = outbox.id and created_at < (select held_before())
                  and (not marked and status in ('pending', 'processing')) is true offset 0) as held
            from outbox where id > ? order by id limit %d
            """.formatted(CHUNK);

    private static final String BRING_BACK = """
            update outbox set priority = (select %s from payment where seq = outbox.id)
            where id = any(array(
                select id from outbox
                where lane = 'payments' and state = 'waiting' and priority = %d and (select held_before()) is null
                order by flow, due_at limit %d for update skip locked))
            """.formatted("requested_priority(bulk)", Priority.HELD.rank(), CHUNK);

    /** {@code last} is the outbox row to go on after, or null if there was none left. */
    public record Chunk(@Nullable Long last, long held) {}

    public Chunk holdSome(long afterId) {
        return database.transaction(sql -> {
            var chunk = sql.fetch(HOLD, afterId);
            List<Long> ids = chunk.getValues(0, Long.class);
            List<Long> held = chunk.stream()
                    .filter(row -> row.get(1, boolean.class))
                    .map(row -> row.get(0, Long.class))
                    .toList();
            PaymentRepairs.skipVersions(sql, ids);
            RefundStore.assumeSent(sql, ids);
            Outbox.resetAfterRestore(sql, ids, held);
            return new Chunk(ids.isEmpty() ? null : ids.getLast(), held.size());
        });
    }

    /** Returns whether there may be more. */
    public boolean releaseSome() {
        return database.statement(sql -> sql.execute(BRING_BACK)) == CHUNK;
    }
}
