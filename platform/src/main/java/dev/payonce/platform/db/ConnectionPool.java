package dev.payonce.platform.db;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.SQLExceptionOverride;
import dev.payonce.schema.DatabaseUrl;
import java.sql.SQLException;
import java.time.Duration;
import org.postgresql.ds.PGSimpleDataSource;

/** A connection pool that gets over a restart or a failover by itself. */
public final class ConnectionPool {
    /** Just over the role's statement timeout: a connection that is silent for longer is dead. Only tests set it. */
    private static final Duration SOCKET_TIMEOUT = Duration.parse(System.getProperty("payonce.socket-timeout", "PT7S"));

    private static final Duration WAIT_FOR_CONNECTION = Duration.ofSeconds(2);
    private static final Duration WAIT_FOR_PING = Duration.ofSeconds(1);
    private static final String READ_ONLY = "25006";

    private ConnectionPool() {}

    public static HikariDataSource open(String url, int size) {
        PGSimpleDataSource source = DatabaseUrl.dataSource(url);
        source.setSocketTimeout(Math.toIntExact(SOCKET_TIMEOUT.toSeconds()));
        source.setTcpKeepAlive(true);
        source.setApplicationName("payonce");

        HikariDataSource pool = new HikariDataSource();
        pool.setDataSource(source);
        pool.setPoolName("database");
        pool.setMaximumPoolSize(size);
        pool.setConnectionTimeout(WAIT_FOR_CONNECTION.toMillis());
        pool.setValidationTimeout(WAIT_FOR_PING.toMillis());
        pool.setExceptionOverride(new SQLExceptionOverride() {
            // After a failover the old primary still answers, as a standby.
            @java.lang.Override
            public SQLExceptionOverride.Override adjudicate(SQLException e) {
                return READ_ONLY.equals(e.getSQLState())
                        ? SQLExceptionOverride.Override.MUST_EVICT
                        : SQLExceptionOverride.Override.CONTINUE_EVICT;
            }
        });
        return pool;
    }
}
