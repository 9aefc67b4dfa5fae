package dev.payonce.bench.textbook;

import dev.payonce.outbox.db.Database;
import java.util.function.Function;
import org.jooq.DSLContext;

/** A bare BEGIN and COMMIT. jOOQ's own transactions first ask for the isolation level, which costs a round trip. */
final class Transaction {
    private Transaction() {}

    /** If the work throws, the pool rolls back as it takes the connection back. */
    static <T> T run(Database database, Function<DSLContext, T> work) {
        return database.statement(sql -> sql.connectionResult(connection -> {
            connection.setAutoCommit(false);
            T result = work.apply(sql.configuration().derive(connection).dsl());
            connection.commit();
            return result;
        }));
    }
}
