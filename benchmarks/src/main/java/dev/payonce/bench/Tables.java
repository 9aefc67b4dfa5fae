package dev.payonce.bench;

import dev.payonce.dev.Database;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;

/** One system's database, as its owner sees it. */
final class Tables {
    private final Connection connection;

    Tables(Database database) {
        try {
            connection = database.connect();
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    long unfinished() {
        return Long.parseLong(ask("select count(*) from outbox"));
    }

    long commits() {
        return Long.parseLong(ask("select xact_commit from pg_stat_database where datname = current_database()"));
    }

    /** Of the whole server, on which only one system runs at a time. */
    long walBytes() {
        return Long.parseLong(ask("select pg_current_wal_insert_lsn() - '0/0'"));
    }

    String setting(String name) {
        return ask("show " + name);
    }

    /** The checkpoint keeps the next one out of the measurement that follows. */
    void empty() {
        execute("truncate outbox, payment, refund, event, delivery, batch_cancel");
        execute("checkpoint");
    }

    /** Makes each statement that inserts payments take this much longer. */
    void slowInserts(Duration delay) {
        execute("""
                create function stall() returns trigger language plpgsql
                  as $$ begin perform pg_sleep_for('%s'); return null; end $$;
                create trigger stall before insert on payment execute function stall()
                """.formatted(delay));
    }

    void restoreInserts() {
        execute("drop function stall cascade");
    }

    private void execute(String sql) {
        try (Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private String ask(String query) {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(query)) {
            row.next();
            return row.getString(1);
        } catch (SQLException e) {
            throw failure(e);
        }
    }

    private static BenchException failure(SQLException e) {
        return new BenchException("PostgreSQL failed: " + e.getMessage());
    }
}
