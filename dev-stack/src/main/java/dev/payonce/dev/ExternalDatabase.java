package dev.payonce.dev;

import dev.payonce.dev.parts.Database;
import dev.payonce.dev.process.StackException;
import dev.payonce.schema.Migration;
import dev.payonce.schema.ServerWait;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.flywaydb.core.api.FlywayException;

/** The database of {@code --database-url}. Production data is refused, since the simulator would "charge" it. */
final class ExternalDatabase {
    private static final String SCHEMA_COMMENT = "Created by payonce dev";
    private static final String INSPECT = """
            select (select obj_description(oid, 'pg_namespace') from pg_namespace where nspname = current_schema()),
                   exists (select from pg_class c join pg_namespace n on n.oid = c.relnamespace
                           where c.relkind in ('r', 'p', 'm', 'f') and n.nspname !~ '^(pg_|information_schema$)'),
                   quote_ident(current_schema())
            """;

    private ExternalDatabase() {}

    /** Migrates it. An empty database gets a comment that says dev made it, and one with tables but no comment is refused. */
    static Database prepare(String url) {
        Database database = new Database(url, url);
        try {
            new ServerWait(Log::say).forDatabase(url);
            labelAsDevs(database);
            Migration.run(url, "");
            return database;
        } catch (SQLException | FlywayException e) {
            throw new StackException("Could not use the database in --database-url: " + Log.oneLine(e), e);
        }
    }

    private static void labelAsDevs(Database database) throws SQLException {
        try (Connection connection = database.connect();
                Statement statement = connection.createStatement();
                ResultSet found = statement.executeQuery(INSPECT)) {
            found.next();
            if (!SCHEMA_COMMENT.equals(found.getString(1))) {
                if (found.getBoolean(2)) {
                    throw new StackException(
                            "The database in --database-url holds data that dev did not create, so give it an empty"
                                    + " one.");
                }
                statement.execute("comment on schema " + found.getString(3) + " is '" + SCHEMA_COMMENT + "'");
            }
        }
    }
}
