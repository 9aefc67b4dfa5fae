package dev.payonce.outbox.db;

import org.jooq.exception.DataAccessException;

/** The database is too far behind to take or to answer this write. It may still commit. */
public final class Overloaded extends DataAccessException {
    Overloaded(String message) {
        super(message);
    }
}
