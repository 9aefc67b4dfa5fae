package dev.payonce.core.batches;

import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Duration;
import java.util.Map;

/** Keeps the sums of each batch's finished payments, so that nobody has to read those payments again. */
public record BatchTotals(Database database) {
    /** An outcome is added up only after this time, because the recent ones show how fast the batch is going. */
    static final Duration RECENT = Duration.ofSeconds(30);

    private static final int CHUNK = 5000;
    private static final SqlFile<Long> ADD_UP =
            SqlFile.load(BatchTotals.class, "add-up.sql", Long.class, Map.of("RECENT", RECENT, "CHUNK", CHUNK));

    /** Moves a chunk of outcomes into the totals. Returns whether there may be more. */
    public boolean addUpSome() {
        return database.statement(ADD_UP.call()::fetch).getFirst() == CHUNK;
    }
}
