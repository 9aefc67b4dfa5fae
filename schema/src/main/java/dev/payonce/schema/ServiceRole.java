package dev.payonce.schema;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Map;
import org.flywaydb.core.api.FlywayException;
import org.postgresql.PGConnection;

/** Makes the services' role, for a managed database where the migration job is the only one to connect as the owner. */
final class ServiceRole {
    private ServiceRole() {}

    static void createIfAsked(Map<String, String> env) {
        String password = env.getOrDefault("PAYONCE_SERVICE_ROLE_PASSWORD", "");
        if (!password.isEmpty()) {
            create(
                    env.getOrDefault("PAYONCE_DATABASE_URL", ""),
                    env.getOrDefault("PAYONCE_SERVICE_ROLE", ""),
                    password);
        }
    }

    /** Creates the role unless it exists, and sets its password. It owns nothing, so it cannot change the schema. */
    private static void create(String databaseUrl, String name, String password) {
        if (name.isEmpty()) {
            throw new IllegalArgumentException("Set PAYONCE_SERVICE_ROLE, since its password is set.");
        }
        try (Connection connection = DatabaseUrl.dataSource(databaseUrl).getConnection();
                Statement sql = connection.createStatement()) {
            PGConnection postgres = connection.unwrap(PGConnection.class);
            String role = postgres.escapeIdentifier(name);
            connection.setAutoCommit(false);
            sql.execute("set local lock_timeout = '30s'");
            // Two jobs at once would collide in the catalog.
            sql.execute("select pg_advisory_xact_lock(hashtext('payonce service role'))");
            if (!exists(connection, name)) {
                sql.execute("create role " + role + " login");
            }
            // It includes pg_read_all_stats, which the gauges need, and RDS lets an owner grant it.
            sql.execute("grant pg_monitor to " + role);
            // The driver sends only a hash, so no server log can contain the password.
            postgres.alterUserPassword(name, password.toCharArray(), "scram-sha-256");
            connection.commit();
        } catch (SQLException e) {
            throw new FlywayException("Could not set up the role " + name + ": " + e.getMessage(), e);
        }
    }

    /** An empty name stands for the job's own user. */
    static void require(Connection connection, String name) throws SQLException {
        if (!name.isEmpty() && !exists(connection, name)) {
            throw new IllegalArgumentException(
                    "PAYONCE_SERVICE_ROLE names no role. Create it, or set PAYONCE_SERVICE_ROLE_PASSWORD.");
        }
    }

    private static boolean exists(Connection connection, String name) throws SQLException {
        try (PreparedStatement query = connection.prepareStatement("select from pg_roles where rolname = ?")) {
            query.setString(1, name);
            return query.executeQuery().next();
        }
    }
}
