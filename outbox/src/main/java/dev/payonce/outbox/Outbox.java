package dev.payonce.outbox;

import dev.payonce.outbox.db.Columns;
import dev.payonce.outbox.db.Database;
import java.time.Duration;
import java.util.List;

/** What a worker does to outbox rows. Every time is the database's. */
public final class Outbox {
    /** How long a published or claimed row is left alone. After that, whoever had it counts as dead. */
    static final String HOLD = "interval '10 seconds'";

    /**
     * Leases those of an array of ids that are queued, and returns their {@code id}, {@code attempt} and {@code
     * subject}. Any copy of a message may claim, and one wins. A store embeds it to read the subjects as well.
     *
     * <p>The cast of the state keeps the planner on the primary key.
     */
    public static final String CLAIM = """
            update outbox set state = 'leased', attempt = attempt + 1, due_at = now() + %s
            where id = any(array(
              select id from outbox where id = any(?::bigint[]) and state::text = 'queued' for update skip locked))
            returning id, attempt, subject
            """.formatted(HOLD);

    private static final String RENEW = """
            update outbox set due_at = now() + %s
            where id = any(array(
              select held.id
              from unnest(?::bigint[], ?::int[]) lease(id, attempt),
                lateral (select id, attempt, state from outbox where id = lease.id for update skip locked) held
              where held.attempt = lease.attempt and held.state::text = 'leased'))
            """.formatted(HOLD);

    private static final String RETRY = """
            update outbox set state = 'waiting', due_at = now() + ?::interval, last_error = ?, priority = %d
            where id = ? and attempt = ?
            """.formatted(Priority.LOOK.rank());

    private final Database database;

    public Outbox(Database database) {
        this.database = database;
    }

    /** Extends those of the leases that are still held. */
    public void renewIfHeld(List<Lease> leases) {
        Columns<Lease> columns = new Columns<>(leases);
        database.statement(sql -> sql.execute(RENEW, columns.of(Lease::id), columns.of(Lease::attempt)));
    }

    /**
     * Gives the row back without touching its subject, which may be what is broken. Money may have moved, so it does not
     * go to the back of the backlog.
     */
    public void retryIfHeld(Lease lease, Duration after, String reason) {
        database.statement(sql -> sql.execute(RETRY, after.toString(), reason, lease.id(), lease.attempt()));
    }
}
