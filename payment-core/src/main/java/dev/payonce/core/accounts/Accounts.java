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
import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Accounts and their API keys. Only a key's hash is stored, so a key is shown only when it is made. */
public record Accounts(Database database) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int KEY_BYTES = 32;

    public record Account(@JsonIgnore int seq, String id, String name, Instant createdAt, int activeKeys) {}

    public record NewAccount(String id, String name, String apiKey, String apiKeyId) {}

    public record NewKey(String id, String apiKey) {}

    public record Key(
            String id, Instant createdAt, @Nullable Instant revokedAt) {}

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
        return read(ACCOUNT.SEQ.coerce(Long.class).gt(afterSeq), limit);
    }

    public Optional<Account> find(String id) {
        return read(ACCOUNT.ID.eq(id), 1).items().stream().findFirst();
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

    /** One for each key, which is empty if the key is unknown or revoked. */
    public List<Optional<Caller>> callers(List<String> apiKeys) {
        byte[][] hashes = apiKeys.stream().map(Hashes::sha256).toArray(byte[][]::new);
        Map<ByteBuffer, Caller> found =
                database.statement(sql -> sql.select(API_KEY.SECRET_HASH, ACCOUNT.SEQ, ACCOUNT.ID, API_KEY.SEQ)
                        .from(API_KEY)
                        .join(ACCOUNT)
                        .on(ACCOUNT.SEQ.eq(API_KEY.ACCOUNT_SEQ))
                        .where(API_KEY.SECRET_HASH.eq(DSL.any(hashes)), API_KEY.REVOKED_AT.isNull())
                        .fetchMap(
                                row -> ByteBuffer.wrap(row.value1()),
                                row -> new Caller(row.value2(), row.value3(), row.value4())));
        return Stream.of(hashes)
                .map(hash -> Optional.ofNullable(found.get(ByteBuffer.wrap(hash))))
                .toList();
    }

    private ResultPage<Account> read(Condition which, int limit) {
        var activeKeys =
                DSL.selectCount().from(API_KEY).where(API_KEY.ACCOUNT_SEQ.eq(ACCOUNT.SEQ), API_KEY.REVOKED_AT.isNull());
        return database.statement(sql -> ResultPage.fetch(
                sql.select(ACCOUNT.SEQ, ACCOUNT.ID, ACCOUNT.NAME, ACCOUNT.CREATED_AT, DSL.field(activeKeys))
                        .from(ACCOUNT)
                        .where(which)
                        .orderBy(ACCOUNT.SEQ),
                limit,
                mapping(Account::new)));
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
