package dev.payonce.core.webhooks;

import static dev.payonce.schema.generated.Tables.ENDPOINT;

import dev.payonce.outbox.Lane;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.util.Map;

/**
 * Schedules the deliveries that a client has asked for in bulk: those that were waiting when it changed its endpoint,
 * those of a replay, and those that were deferred while the endpoint was disabled. The last two enter the outbox only as
 * fast as the endpoint takes them, so that live events never queue behind many. Any number of workers may run this.
 */
public record DeliveryBacklogs(Database database) {
    private static final int CHUNK = 500;

    private static final SqlFile<Backlog> BACKLOGS = load("backlogs.sql", Backlog.class);
    private static final SqlFile<Void> RETRY = load("retry-waiting.sql", Void.class);
    private static final SqlFile<Void> REPLAY = load("replay-events.sql", Void.class);
    private static final SqlFile<Void> RELEASE = load("release-deferred.sql", Void.class);

    private record Backlog(int endpointSeq, int revision, boolean changed, boolean hasRoom) {}

    /** A chunk for each endpoint, so that they take turns. Returns whether there may be more. */
    public boolean scheduleSome() {
        boolean more = false;
        for (Backlog backlog : database.statement(BACKLOGS.call()::fetch)) {
            if (backlog.changed()) {
                more |= retrySome(backlog);
            }
            if (backlog.hasRoom()) {
                // The replay goes first, while it can still see which of its events are deferred.
                more |= run(REPLAY, backlog) > 0;
                more |= run(RELEASE, backlog) > 0;
            }
        }
        return more;
    }

    private boolean retrySome(Backlog backlog) {
        if (run(RETRY, backlog) == CHUNK) {
            return true;
        }
        database.execute(sql -> sql.update(ENDPOINT)
                .set(ENDPOINT.RETRIED_REVISION, backlog.revision())
                .where(ENDPOINT.SEQ.eq(backlog.endpointSeq())));
        return false;
    }

    private int run(SqlFile<Void> statement, Backlog backlog) {
        return database.statement(statement.with("endpoint", backlog.endpointSeq())::execute);
    }

    private static <R> SqlFile<R> load(String file, Class<R> row) {
        return SqlFile.load(
                DeliveryBacklogs.class,
                file,
                row,
                Outbox.SQL_CONSTANTS,
                Map.of("CHUNK", CHUNK, "ENDPOINT_KEEPS_FAILING_FROM", Lane.ENDPOINT_KEEPS_FAILING_FROM));
    }
}
