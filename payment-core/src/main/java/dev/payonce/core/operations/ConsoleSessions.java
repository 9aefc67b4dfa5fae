package dev.payonce.core.operations;

import static dev.payonce.schema.generated.Tables.OPERATOR_SESSION;

import dev.payonce.platform.db.Database;
import java.time.Duration;
import org.jooq.impl.DSL;

/** Who is logged in to the console. Only a hash of each token is stored. */
public final class ConsoleSessions {
    /** A long shift. */
    public static final Duration LIFE = Duration.ofHours(12);

    private static final String OPEN = """
            with expired as (delete from operator_session where expires_at <= now())
            insert into operator_session values (?, now() + interval '%s')
            """.formatted(LIFE);

    private final Database database;

    public ConsoleSessions(Database database) {
        this.database = database;
    }

    public void open(byte[] hash) {
        database.statement(sql -> sql.execute(OPEN, (Object) hash));
    }

    public boolean isOpen(byte[] hash) {
        return database.statement(sql -> sql.fetchExists(
                OPERATOR_SESSION,
                OPERATOR_SESSION.TOKEN_HASH.eq(hash),
                OPERATOR_SESSION.EXPIRES_AT.gt(DSL.currentInstant())));
    }

    public void close(byte[] hash) {
        database.statement(sql -> sql.deleteFrom(OPERATOR_SESSION)
                .where(OPERATOR_SESSION.TOKEN_HASH.eq(hash))
                .execute());
    }
}
