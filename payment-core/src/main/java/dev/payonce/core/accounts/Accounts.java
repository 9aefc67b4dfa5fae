package dev.payonce.core.accounts;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.API_KEY;
import static org.jooq.Records.mapping;
import static org.jooq.impl.DSL.coalesce;
import static org.jooq.impl.DSL.currentInstant;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.Hashes;
import dev.payonce.core.Labeled;
import dev.payonce.core.Queries;
import dev.payonce.core.ResultPage;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.tables.records.ApiKeyRecord;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Accounts and their API keys. Only a key's hash is stored, so a key is shown only when it is made. */
public record Accounts(Database database) {
    /** A key's use is written once in this time at most, by the whole fleet. */
    private static final Duration USE_PRECISION = Duration.ofMinutes(1);

    private static final Condition USE_IS_RECORDED =
            API_KEY.LAST_USED_AT.isNotNull().and(API_KEY.LAST_USED_AT.gt(Queries.ago(USE_PRECISION)));

    public record Account(@JsonIgnore int seq, String id, String name, Instant createdAt, int activeKeys) {}

    /** It is {@code repeated} if the same secret had made it before. */
    public record NewAccount(
            String id,
            String name,
            String apiKey,
            String apiKeyId,
            @JsonIgnore boolean repeated) {}

    /** It is {@code repeated} if the same secret had made it before. */
    public record NewKey(
            String id,
            String apiKey,
            @Nullable String name,
            List<Scope> scopes,
            @JsonIgnore boolean repeated) {}

    /** With null for {@code scopes} the key has all, also those that are added later. */
    public record KeyRequest(
            @Nullable String name, @Nullable Set<Scope> scopes) {}

    public record Key(
            String id,
            @Nullable String name,
            List<Scope> scopes,
            Instant createdAt,
            @Nullable Instant lastUsedAt,
            @Nullable Instant revokedAt) {}

    /** Makes an account with its first key, which has every scope. */
    public NewAccount create(String name, NewSecret secret) {
        String id = secret.id("acct_");
        return database.transaction(sql -> {
            sql.insertInto(ACCOUNT)
                    .set(ACCOUNT.ID, id)
                    .set(ACCOUNT.NAME, name)
                    .onConflictDoNothing()
                    .execute();
            int seq = sql.fetchSingle(ACCOUNT, ACCOUNT.ID.eq(id)).getSeq();
            NewKey key = insertKey(sql, seq, new KeyRequest(null, null), secret);
            return new NewAccount(id, name, key.apiKey(), key.id(), key.repeated());
        });
    }

    public void rename(int accountSeq, String name) {
        database.execute(sql -> sql.update(ACCOUNT).set(ACCOUNT.NAME, name).where(ACCOUNT.SEQ.eq(accountSeq)));
    }

    /** Oldest first. */
    public ResultPage<Account> list(long afterSeq, int limit) {
        return read(ACCOUNT.SEQ.coerce(Long.class).gt(afterSeq), limit);
    }

    public Optional<Account> find(String id) {
        return read(ACCOUNT.ID.eq(id), 1).items().stream().findFirst();
    }

    public NewKey addKey(int accountSeq, KeyRequest request, NewSecret secret) {
        return database.statement(sql -> insertKey(sql, accountSeq, request, secret));
    }

    /** The account's keys, oldest first. */
    public List<Key> keys(int accountSeq) {
        return database.statement(sql -> sql.selectFrom(API_KEY)
                .where(API_KEY.ACCOUNT_SEQ.eq(accountSeq))
                .orderBy(API_KEY.SEQ)
                .fetch(Accounts::keyOf));
    }

    /** Revoking twice keeps the first time. Empty if the account has no such key. */
    public Optional<Key> revoke(int accountSeq, String keyId) {
        return database.statement(sql -> sql.update(API_KEY)
                .set(API_KEY.REVOKED_AT, coalesce(API_KEY.REVOKED_AT, currentInstant()))
                .where(API_KEY.ACCOUNT_SEQ.eq(accountSeq), API_KEY.ID.eq(keyId))
                .returning()
                .fetchOptional(Accounts::keyOf));
    }

    /** One for each key, which is empty if the key is unknown or revoked. */
    public List<Optional<ValidKey>> validKeys(List<String> apiKeys) {
        byte[][] hashes = apiKeys.stream().map(Hashes::sha256).toArray(byte[][]::new);
        Map<ByteBuffer, ValidKey> found = database.statement(sql -> sql.select(
                        API_KEY.SECRET_HASH, ACCOUNT.SEQ, ACCOUNT.ID, API_KEY.SEQ, API_KEY.SCOPES, USE_IS_RECORDED)
                .from(API_KEY)
                .join(ACCOUNT)
                .on(ACCOUNT.SEQ.eq(API_KEY.ACCOUNT_SEQ))
                .where(API_KEY.SECRET_HASH.eq(DSL.any(hashes)), API_KEY.REVOKED_AT.isNull())
                .fetchMap(
                        row -> ByteBuffer.wrap(row.value1()),
                        row -> new ValidKey(
                                new Caller(row.value2(), row.value3(), row.value4()),
                                scopesOf(row.value5()),
                                row.value6())));
        return Stream.of(hashes)
                .map(hash -> Optional.ofNullable(found.get(ByteBuffer.wrap(hash))))
                .toList();
    }

    /** Leaves out the keys whose use another API has recorded meanwhile. */
    public void recordUse(Collection<Integer> keySeqs) {
        database.execute(sql -> sql.update(API_KEY)
                .set(API_KEY.LAST_USED_AT, currentInstant())
                .where(API_KEY.SEQ.eq(DSL.any(keySeqs.toArray(Integer[]::new))), USE_IS_RECORDED.not()));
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

    private static NewKey insertKey(DSLContext sql, int accountSeq, KeyRequest request, NewSecret secret) {
        String id = secret.id("key_");
        String[] labels = request.scopes() == null
                ? null
                : request.scopes().stream().sorted().map(Scope::label).toArray(String[]::new);
        int inserted = sql.insertInto(API_KEY)
                .set(API_KEY.ID, id)
                .set(API_KEY.ACCOUNT_SEQ, accountSeq)
                .set(API_KEY.SECRET_HASH, Hashes.sha256(secret.text()))
                .set(API_KEY.NAME, request.name())
                .set(API_KEY.SCOPES, labels)
                .onConflictDoNothing()
                .execute();
        return new NewKey(id, secret.text(), request.name(), scopesOf(labels), inserted == 0);
    }

    private static Key keyOf(ApiKeyRecord row) {
        return new Key(
                row.getId(),
                row.getName(),
                scopesOf(row.getScopes()),
                row.getCreatedAt(),
                row.getLastUsedAt(),
                row.getRevokedAt());
    }

    /** Leaves out a scope that only a newer release knows. */
    private static List<Scope> scopesOf(String @Nullable [] labels) {
        return labels == null
                ? List.of(Scope.values())
                : Stream.of(labels)
                        .flatMap(label -> Labeled.parse(Scope.values(), label).stream())
                        .toList();
    }
}
