package dev.payonce.platform.db;

import org.jooq.exception.DataAccessException;

/** The database is too far behind to take this write. */
public final class OverloadedException extends DataAccessException {
    public OverloadedException(String message) {
        super(message);
    }
}
