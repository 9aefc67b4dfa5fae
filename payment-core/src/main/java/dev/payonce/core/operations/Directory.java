package dev.payonce.core.operations;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.Found;
import dev.payonce.outbox.db.Database;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The accounts, as an operator looks them up. */
public final class Directory {
    private static final String ACCOUNTS = """
            select seq, id, name, created_at,
                (select count(*) from api_key where account_seq = account.seq and revoked_at is null) as active_keys
            from account
            """;

    public record Account(@JsonIgnore int seq, String id, String name, Instant createdAt, int activeKeys) {}

    private final Database database;

    public Directory(Database database) {
        this.database = database;
    }

    /** Oldest first. */
    public Found<Account> list(long afterSeq, int limit) {
        return Found.of(read("where seq > ? order by seq limit ?", afterSeq, limit + 1), limit);
    }

    public Optional<Account> find(String id) {
        return read("where id = ?", id).stream().findFirst();
    }

    private List<Account> read(String which, Object... values) {
        return database.statement(sql -> sql.fetch(ACCOUNTS + which, values)).into(Account.class);
    }
}
