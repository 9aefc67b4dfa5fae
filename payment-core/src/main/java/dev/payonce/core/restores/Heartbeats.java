package dev.payonce.core.restores;

import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the time up to which the database is known to have lost nothing. It advances only in an incarnation that has
 * been checked, so neither accepts during a check nor a second restore can move it.
 */
public record Heartbeats(Database database) {
    public static final Duration EVERY = Duration.ofSeconds(1);

    // A little under the period, so that a lone worker beats every time and a fleet hardly more often.
    // The first call of feed_shift() records when the incarnation began.
    private static final String BEAT = """
            with beaten as (
                update heartbeat set checked_through = now(), location = data_location()
                where lane = 'payments' and checked_through < now() - 0.9 * interval '%s' and is_checked()
                returning checked_through)
            select incarnation(), is_checked() as checked, (table beaten) as committed_at,
                held_before() is null and exists (
                    select from outbox where lane = 'payments' and state = 'waiting' and priority = %d) as has_released_rows
            from feed_shift()
            """.formatted(EVERY, Priority.HELD.rank());

    /**
     * What a worker learns each second.
     *
     * @param committedAt the new heartbeat, or null if none was due
     * @param hasReleasedRows whether rows still wait for a restore that has been released
     */
    public record Beat(
            String incarnation, boolean checked, @Nullable Instant committedAt, boolean hasReleasedRows) {}

    public Beat beat() {
        return database.statement(sql -> sql.fetchSingle(BEAT)).into(Beat.class);
    }
}
