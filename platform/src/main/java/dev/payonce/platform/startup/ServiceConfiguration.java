package dev.payonce.platform.startup;

import static dev.payonce.schema.generated.Tables.COMPATIBILITY;
import static dev.payonce.schema.generated.Tables.FLYWAY_SCHEMA_HISTORY;

import dev.payonce.platform.Settings;
import dev.payonce.platform.StartupException;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.telemetry.Telemetry;
import dev.payonce.schema.Migration;
import dev.payonce.schema.ServerWait;
import org.jooq.exception.DataAccessException;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.ConfigurableEnvironment;

/** What every service needs: its settings, and a database whose schema is new enough. */
@Configuration(proxyBeanMethods = false)
@Import(Telemetry.class)
public class ServiceConfiguration {
    private static final String UNDEFINED_TABLE = "42P01";

    @Bean
    Settings settings(ConfigurableEnvironment environment) {
        Settings settings = new Settings(environment.getSystemEnvironment());
        // Ignoring this retired variable would let money move while an operator believes that it is paused.
        if (settings.flag("PAYONCE_GATEWAY_PAUSED")) {
            throw new StartupException(
                    "Unset PAYONCE_GATEWAY_PAUSED. A restore now holds money by itself, and POST /admin/v1/gateway/pause does so at any other time.");
        }
        return settings;
    }

    @Bean
    Database database(Settings settings) {
        int size = settings.integer("PAYONCE_DATABASE_POOL_SIZE", 8, 2, 200);
        try {
            Database database = StartupWait.openDatabase(settings, size, StartupWait.log::warn);
            // A database that has answered once can go away again.
            return new ServerWait(StartupWait.log::warn).retry("the database", () -> requireCompatibleSchema(database));
        } catch (IllegalArgumentException | DataAccessException e) {
            throw StartupException.unusable("database", "PAYONCE_DATABASE_URL", e);
        }
    }

    private static Database requireCompatibleSchema(Database database) {
        if (!isMigrated(database)) {
            throw new StartupException("The database's schema is older than version " + Migration.VERSION
                    + ". Run the migration job first.");
        }
        if (database.statement(
                sql -> sql.fetchExists(COMPATIBILITY, COMPATIBILITY.OLDEST_SCHEMA_VERSION.gt(Migration.VERSION)))) {
            throw new StartupException(
                    "This service is too old for the database's schema. Run the release that migrated it.");
        }
        return database;
    }

    private static boolean isMigrated(Database database) {
        try {
            return database.statement(sql -> sql.fetchExists(
                    FLYWAY_SCHEMA_HISTORY,
                    FLYWAY_SCHEMA_HISTORY.VERSION.eq(Integer.toString(Migration.VERSION)),
                    FLYWAY_SCHEMA_HISTORY.SUCCESS.isTrue()));
        } catch (DataAccessException e) {
            if (e.sqlState().equals(UNDEFINED_TABLE)) {
                return false;
            }
            throw e;
        }
    }
}
