package dev.payonce.core.restores;

import dev.payonce.core.payments.Payment;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import org.jspecify.annotations.Nullable;

/**
 * Sets aside the work that a restore holds, and brings it back. The gate is what keeps it from being charged; this only
 * keeps it from using up the gateway's rate, and from standing in the way of new payments.
 */
public record RestoreHolds(Database database) {
    private static final int CHUNK = 2000;

    // Whatever waits to be read again is read now. Any refund may have been sent, and may have met a 500.
    private static final String HOLD =
            """
            with chunk as materialized (
                select id, exists (
                    select from payment
                    where seq = outbox.id and created_at < (select held_before())
                      and (not marked and status in ('pending', 'processing')) is true offset 0) as held
                from outbox where id > ? order by id limit %1$d),
            skipped as (
                update payment set version = version + %2$d, updated_at = now() where seq = any(array(select id from chunk))),
            marked as (
                update refund set version = version + %2$d, updated_at = now(), marked_at = now(), may_complete_late = true,
                    round_began_at = coalesce(round_began_at, greatest(created_at, (select checked_through from heartbeat)))
                where seq = any(array(select id from chunk)) and (gateway_reference is null and status <> 'failed') is true),
            reset as (
                update outbox set state = 'waiting', lease = null,
                    priority = case when id = any(array(select id from chunk where held)) then %3$d else priority end,
                    due_at = case when state = 'waiting' and priority > %4$d then due_at else now() end
                where id = any(array(select id from chunk)) and lane::text = 'payments')
            select max(id) as last, count(*) filter (where held) as held from chunk
            """.formatted(CHUNK, Payment.VERSIONS_SKIPPED, Priority.HELD.rank(), Priority.STATUS_CHECK.rank());

    private static final String BRING_BACK = """
            update outbox set priority = (select %s from payment where seq = outbox.id)
            where id = any(array(
                select id from outbox
                where lane = 'payments' and state = 'waiting' and priority = %d and (select held_before()) is null
                order by flow, due_at limit %d for update skip locked))
            """.formatted(Priority.AS_ASKED, Priority.HELD.rank(), CHUNK);

    /** {@code last} is the outbox row to go on after, or null if there was none left. */
    public record Chunk(@Nullable Long last, long held) {}

    public Chunk holdSome(long afterId) {
        return database.statement(sql -> sql.fetchSingle(HOLD, afterId)).into(Chunk.class);
    }

    /** Returns whether there may be more. */
    public boolean releaseSome() {
        return database.statement(sql -> sql.execute(BRING_BACK)) == CHUNK;
    }
}
