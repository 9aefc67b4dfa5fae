package dev.payonce.schema;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.ds.PGSimpleDataSource;

/** The migration job: the only program that changes the schema. */
public final class Migration {
    /** The newest migration. A service refuses a database that has not reached it. */
    public static final int VERSION = 13;

    /**
     * The services' statements queue behind a migration that waits for a table, so it gives way before their own 2 s
     * are up. It outlasts the second after which autovacuum lets go.
     */
    private static final String LOCK_TIMEOUT = "1500ms";

    private static final String LOCK_NOT_AVAILABLE = "55P03";
    private static final int MAX_TRIES = 4;
    private static final Duration PAUSE = Duration.ofSeconds(1);
    private static final Duration MAX_WAIT_FOR_ANOTHER_JOB = Duration.ofMinutes(30);

    private Migration() {}

    public static void main(String[] args) {
        Map<String, String> env = System.getenv();
        if (!env.containsKey("PAYONCE_DATABASE_URL")) {
            System.err.println("Set PAYONCE_DATABASE_URL: it has no default.");
            System.exit(1);
        }
        try {
            String url = env.getOrDefault("PAYONCE_DATABASE_URL", "");
            new ServerWait(System.err::println).forDatabase(url);
            ServiceRole.createIfAsked(env);
            run(url, env.getOrDefault("PAYONCE_SERVICE_ROLE", ""));
            System.out.println("The schema is at version " + VERSION + ".");
        } catch (IllegalArgumentException | SQLException | FlywayException e) {
            System.err.println("Could not migrate the database in PAYONCE_DATABASE_URL. " + e.getMessage());
            System.exit(1);
        }
    }

    /**
     * Brings the schema up to date and gives the services' role its grants and settings.
     *
     * @param serviceRole an existing role, or empty if the services connect as the user in the URL
     */
    public static void run(String databaseUrl, String serviceRole) {
        PGSimpleDataSource source = DatabaseUrl.dataSource(databaseUrl);
        // The job may share the services' role, whose limits are too short for building an index.
        source.setOptions(
                "-c statement_timeout=0 -c idle_in_transaction_session_timeout=0 -c lock_timeout=" + LOCK_TIMEOUT);
        Flyway flyway = Flyway.configure()
                .dataSource(source)
                .placeholders(Map.of("serviceRole", serviceRole.replace("'", "''")))
                // An index that is built concurrently would wait for ever for a transaction that holds the lock.
                .configuration(Map.of("flyway.postgresql.transactional.lock", "false"))
                .load();
        try (Connection turn = source.getConnection()) {
            ServiceRole.require(turn, serviceRole);
            awaitTurn(turn);
            migrate(flyway);
        } catch (SQLException e) {
            throw new FlywayException(e.getMessage(), e);
        }
    }

    /**
     * Takes a lock that lasts as long as the connection. Flyway's own ends before the grants, and two jobs that grant at
     * once collide. It polls, because a statement that waits would hold up the other job's concurrent index.
     */
    private static void awaitTurn(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            for (long pauses = 0; pauses < MAX_WAIT_FOR_ANOTHER_JOB.dividedBy(PAUSE); pauses++) {
                try (ResultSet taken =
                        statement.executeQuery("select pg_try_advisory_lock(hashtext('payonce migration'))")) {
                    if (taken.next() && taken.getBoolean(1)) {
                        return;
                    }
                }
                LockSupport.parkNanos(PAUSE.toNanos());
            }
        }
        throw new FlywayException(
                "Another job has been running for " + MAX_WAIT_FOR_ANOTHER_JOB.toMinutes() + " minutes.");
    }

    private static void migrate(Flyway flyway) {
        for (int tries = 0; tries < MAX_TRIES; tries++) {
            try {
                flyway.migrate();
                return;
            } catch (FlywayException e) {
                if (!isLockTimeout(e)) {
                    throw e;
                }
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
        throw new FlywayException("A table stayed locked through " + MAX_TRIES
                + " tries. End the long transaction that pg_stat_activity shows, and run the job again.");
    }

    private static boolean isLockTimeout(Throwable failure) {
        return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                .anyMatch(cause -> cause instanceof SQLException e && LOCK_NOT_AVAILABLE.equals(e.getSQLState()));
    }
}
