package dev.payonce.outbox.db;

import org.jooq.exception.DataAccessException;

/** The database is too far behind to take this write. */
public final class Overloaded extends DataAccessException {
    public Overloaded(String message) {
        super(message);
    }
}
