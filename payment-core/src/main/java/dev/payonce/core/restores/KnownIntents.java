package dev.payonce.core.restores;

import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.util.Map;
import java.util.Optional;

/** Finds an intent by which a worker can test that its key belongs to the gateway account that this database has used. */
public record KnownIntents(Database database) {
    private static final SqlFile<String> NEWEST = SqlFile.load(
            KnownIntents.class,
            "newest-intent.sql",
            String.class,
            Map.of("WITH_INTENT", Status.where(status -> status != Status.PENDING && status != Status.CANCELED)));

    /** It leaves out the payments from before an operator last accepted another key. */
    public Optional<String> newest() {
        return database.statement(NEWEST.call()::fetch).stream().findFirst();
    }
}
