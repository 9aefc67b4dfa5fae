package dev.payonce.platform.db;

import com.zaxxer.hikari.HikariDataSource;
import dev.payonce.platform.FairShare;
import java.time.Instant;
import java.util.Set;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jooq.DSLContext;
import org.jooq.Query;
import org.jooq.SQLDialect;
import org.jooq.conf.Settings;
import org.jooq.exception.DataAccessException;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * The only way to PostgreSQL. Each call is one commit, and has committed when it returns. If it throws {@link
 * DataAccessException}, it may or may not have committed.
 */
public final class Database implements AutoCloseable {
    private static final int MAX_TRIES = 4;

    /** A deadlock and a serialization failure. Both roll back whole, so running again is safe. */
    private static final Set<String> ROLLED_BACK = Set.of("40P01", "40001");

    private final HikariDataSource pool;
    private final FairShare connections;
    private final DSLContext sql;

    public Database(HikariDataSource pool) {
        this.pool = pool;
        this.connections = new FairShare(pool.getMaximumPoolSize());
        this.sql = DSL.using(
                pool,
                SQLDialect.POSTGRES,
                new Settings()
                        .withExecuteLogging(false)
                        .withFetchWarnings(false)
                        .withAttachRecords(false));
    }

    /** Runs a single statement, which commits by itself in one round trip. */
    public <T extends @Nullable Object> T statement(Function<DSLContext, T> work) {
        for (int tries = 1; ; tries++) {
            try {
                return AccountWork.withConnection(connections, () -> work.apply(sql));
            } catch (DataAccessException e) {
                if (tries == MAX_TRIES || !ROLLED_BACK.contains(e.sqlState())) {
                    throw e;
                }
            }
        }
    }

    /** Builds and runs a single statement that returns no rows. Returns how many it changed. */
    public int execute(Function<DSLContext, Query> query) {
        return statement(sql -> query.apply(sql).execute());
    }

    /** Runs several statements as one transaction. The work may run again, so it must not call out. */
    public <T extends @Nullable Object> T transaction(Function<DSLContext, T> work) {
        // jOOQ's own transactions spend a round trip on the isolation level. If the work throws, the pool rolls back.
        return statement(pooled -> pooled.connectionResult(connection -> {
            connection.setAutoCommit(false);
            T result = work.apply(pooled.configuration().derive(connection).dsl());
            connection.commit();
            return result;
        }));
    }

    /** By the database's clock, the only one that the services trust. */
    public Instant now() {
        return statement(sql -> sql.fetchValue(DSL.currentInstant()));
    }

    int poolSize() {
        return pool.getMaximumPoolSize();
    }

    /** For a library that runs its own statements. */
    public DataSource dataSource() {
        return pool;
    }

    @Override
    public void close() {
        pool.close();
    }
}
