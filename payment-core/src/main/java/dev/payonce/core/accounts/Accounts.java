package dev.payonce.core.accounts;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.API_KEY;
import static org.jooq.Records.mapping;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.currentInstant;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.Hashes;
import dev.payonce.core.ResultPage;
import dev.payonce.platform.db.Database;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jspecify.annotations.Nullable;

/** Accounts and their API keys. Only a key's hash is stored, so it can be shown only when it is made. */
public final class Accounts {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int KEY_BYTES = 32;

    private static final String ACCOUNTS = """
            select seq, id, name, created_at,
                (select count(*) from api_key where account_seq = account.seq and revoked_at is null) as active_keys
            from account
            """;

    public record Account(@JsonIgnore int seq, String id, String name, Instant createdAt, int activeKeys) {}

    public record NewAccount(String id, String name, String apiKey, String apiKeyId) {}

    public record NewKey(String id, String apiKey) {}

    public record Key(
            String id, Instant createdAt, @Nullable Instant revokedAt) {}

    private final Database database;

    public Accounts(Database database) {
        this.database = database;
    }

    /** Makes an account with its first key. */
    public NewAccount create(String name) {
        return database.transaction(sql -> {
            var account = sql.insertInto(ACCOUNT)
                    .set(ACCOUNT.NAME, name)
                    .returning(ACCOUNT.SEQ, ACCOUNT.ID)
                    .fetchSingle();
            NewKey key = insertKey(sql, account.getSeq());
            return new NewAccount(account.getId(), name, key.apiKey(), key.id());
        });
    }

    /** Oldest first. */
    public ResultPage<Account> list(long afterSeq, int limit) {
        return ResultPage.of(read("where seq > ? order by seq limit ?", afterSeq, limit + 1), limit);
    }

    public Optional<Account> find(String id) {
        return read("where id = ?", id).stream().findFirst();
    }

    public NewKey addKey(int accountSeq) {
        return database.statement(sql -> insertKey(sql, accountSeq));
    }

    /** The account's keys, oldest first. */
    public List<Key> keys(int accountSeq) {
        return database.statement(sql -> sql.select(API_KEY.ID, API_KEY.CREATED_AT, API_KEY.REVOKED_AT)
                .from(API_KEY)
                .where(API_KEY.ACCOUNT_SEQ.eq(accountSeq))
                .orderBy(API_KEY.SEQ)
                .fetch(mapping(Key::new)));
    }

    /** Revoking twice keeps the first time. Empty if the account has no such key. */
    public Optional<Key> revoke(int accountSeq, String keyId) {
        return database.statement(sql -> sql.update(API_KEY)
                .set(API_KEY.REVOKED_AT, coalesce(API_KEY.REVOKED_AT, currentInstant()))
                .where(API_KEY.ACCOUNT_SEQ.eq(accountSeq), API_KEY.ID.eq(keyId))
                .returningResult(API_KEY.ID, API_KEY.CREATED_AT, API_KEY.REVOKED_AT)
                .fetchOptional(mapping(Key::new)));
    }

    /** Empty if the key is unknown or revoked. */
    public Optional<Caller> caller(String apiKey) {
        return database.statement(sql -> sql.select(ACCOUNT.SEQ, ACCOUNT.ID, API_KEY.SEQ)
                .from(API_KEY)
                .join(ACCOUNT)
                .on(ACCOUNT.SEQ.eq(API_KEY.ACCOUNT_SEQ))
                .where(API_KEY.SECRET_HASH.eq(Hashes.sha256(apiKey)), API_KEY.REVOKED_AT.isNull())
                .fetchOptional(mapping(Caller::new)));
    }

    private List<Account> read(String which, Object... values) {
        return database.statement(sql -> sql.fetch(ACCOUNTS + which, values)).into(Account.class);
    }

    private static NewKey insertKey(DSLContext sql, int accountSeq) {
        byte[] random = new byte[KEY_BYTES];
        RANDOM.nextBytes(random);
        String secret = "payonce_" + HexFormat.of().formatHex(random);
        String id = sql.insertInto(API_KEY)
                .set(API_KEY.ACCOUNT_SEQ, accountSeq)
                .set(API_KEY.SECRET_HASH, Hashes.sha256(secret))
                .returning(API_KEY.ID)
                .fetchSingle()
                .getId();
        return new NewKey(id, secret);
    }
}
