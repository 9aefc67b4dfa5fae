package dev.payonce.core.operations;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.util.List;
import java.util.Map;

/** Deletes old rows, a chunk to a commit. Two workers that run at once delete the same rows, which is harmless. */
public record Retention(Database database) {
    private static final Map<String, ?> BOUNDS = Map.of("DAYS", 90, "CHUNK", 2000);
    private static final SqlFile<Long> EVENTS = SqlFile.load(Retention.class, "delete-events.sql", Long.class, BOUNDS);
    private static final SqlFile<Void> DELIVERIES = delete("delete-deliveries.sql");
    private static final SqlFile<Void> DEFERRED = delete("delete-deferred.sql");
    private static final SqlFile<Void> FAILED_TRIES = delete("delete-failed-tries.sql");
    private static final SqlFile<Void> AWAITED = delete("delete-awaited.sql");

    /** Returns whether there may be more. */
    public boolean deleteSome() {
        long deleted = database.statement(EVENTS.call()::fetch).getFirst();
        for (SqlFile<Void> statement : List.of(DELIVERIES, DEFERRED, FAILED_TRIES, AWAITED)) {
            deleted += database.statement(statement.call()::execute);
        }
        return deleted > 0;
    }

    private static SqlFile<Void> delete(String file) {
        return SqlFile.load(Retention.class, file, Void.class, BOUNDS);
    }
}
