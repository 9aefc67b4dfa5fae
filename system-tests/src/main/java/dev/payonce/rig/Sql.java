package dev.payonce.rig;

import dev.payonce.schema.DatabaseUrl;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/** One session with the database, as its owner and past every proxy. It may hold a transaction open. */
public final class Sql implements AutoCloseable {
    private static final int SECONDS_FOR_PING = 5;

    private final Connection connection;

    public Sql(String url) {
        try {
            PGSimpleDataSource source = DatabaseUrl.dataSource(url);
            // A statement that is prepared on the server gets its numbers in binary, and their text then differs.
            source.setPrepareThreshold(0);
            connection = source.getConnection();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    /** Runs a statement, and returns the first column of its rows as text. */
    public List<@Nullable String> run(String statement, Object... values) {
        try (PreparedStatement prepared = connection.prepareStatement(statement)) {
            for (int i = 0; i < values.length; i++) {
                prepared.setObject(i + 1, values[i]);
            }
            List<@Nullable String> column = new ArrayList<>();
            if (prepared.execute()) {
                ResultSet rows = prepared.getResultSet();
                while (rows.next()) {
                    column.add(rows.getString(1));
                }
            }
            return column;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    public long number(String query, Object... values) {
        return Long.parseLong(String.valueOf(run(query, values).getFirst()));
    }

    /** False once the server has ended the session. */
    boolean isOpen() {
        try {
            return connection.isValid(SECONDS_FOR_PING);
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        try {
            connection.close();
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }
}
