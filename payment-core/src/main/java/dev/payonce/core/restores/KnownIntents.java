package dev.payonce.core.restores;

import static dev.payonce.schema.generated.Tables.LANE;

import dev.payonce.core.payments.Status;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.LaneName;
import java.util.Map;
import java.util.Optional;
import org.jooq.impl.DSL;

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

    /** From now on, a key need not see the intents of the payments so far. */
    public void acceptKey() {
        database.statement(sql -> sql.update(LANE)
                .set(LANE.KEY_ACCEPTED_AT, DSL.currentInstant())
                .where(LANE.NAME.eq(LaneName.payments))
                .execute());
    }
}
