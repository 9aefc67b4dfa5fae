package dev.payonce.core.webhooks;

import static dev.payonce.schema.generated.Tables.ENDPOINT;
import static dev.payonce.schema.generated.Tables.REPLAY;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Refusal;
import dev.payonce.core.requests.InvalidRequest;
import dev.payonce.core.webhooks.Endpoints.Endpoint;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.EventType;
import dev.payonce.schema.generated.tables.records.EndpointRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * What a client can do to an endpoint that exists. Each action locks the endpoint's row and writes no delivery, however
 * many it concerns: {@link DeliveryBacklogs} does that afterwards. Each is empty if the account has no such endpoint.
 */
public record EndpointChanges(Database database) {
    /** Each adds a signature to every request. */
    private static final int MAX_OLD_SECRETS = 10;

    /** How far a client's clock may be ahead. */
    private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(1);

    private static final SqlFile<Void> START_REPLAY =
            SqlFile.load(EndpointChanges.class, "start-replay.sql", Void.class);

    /** What is null stays as it is. An empty list of types stands for all. */
    public record Update(
            @Nullable WebhookUrl url,
            @Nullable List<EventType> types,
            @Nullable Boolean enabled) {}

    private interface Action {
        /** Changes the row, which is then stored. */
        void apply(DSLContext sql, EndpointRecord row, Instant now);
    }

    public Optional<Endpoint> update(Caller caller, String id, Update update) {
        return locked(caller, id, (_, row, now) -> {
            EndpointRecord before = row.original();
            if (update.url() != null) {
                row.setUrl(
                        update.url().replacing(row.getUrl()).orElseThrow(() -> badField("/url", WebhookUrl.MASK_RULE)));
            }
            if (update.types() != null) {
                row.setEventTypes(
                        update.types().isEmpty() ? null : update.types().toArray(EventType[]::new));
            }
            if (update.enabled() != null) {
                if (update.enabled() && row.getDisabledAt() != null) {
                    row.setFailedTries(0L);
                }
                row.setDisabledAt(update.enabled() ? null : requireNonNullElse(row.getDisabledAt(), now));
                row.setDisabledByClient(!update.enabled());
            }
            if (!row.getUrl().equals(before.getUrl())) {
                row.setUrlChangedAt(now);
                row.setFailedTries(0L);
            }
            if (!Arrays.deepEquals(row.intoArray(), before.intoArray())) {
                revise(row);
            }
        });
    }

    /** The earlier secrets sign too, until the overlap is over. */
    public Optional<Endpoint> rotateSecret(Caller caller, String id, SigningSecret secret, Duration overlap) {
        Action rotate = (_, row, now) -> {
            OldSecrets old = OldSecrets.at(now, row.getOldSecrets())
                    .rotated(row.getSecret(), secret.reveal(), now, now.plus(overlap));
            if (old.entries().size() > MAX_OLD_SECRETS) {
                throw new Refusal(
                        Refusal.Kind.CONFLICT,
                        MAX_OLD_SECRETS + " earlier secrets still sign. Wait until one has expired, or end them all"
                                + " with an overlap_seconds of 0.");
            }
            row.setOldSecrets(old.stored());
            row.setSecret(secret.reveal());
            revise(row);
        };
        return locked(caller, id, rotate).map(endpoint -> endpoint.showing(secret));
    }

    /** Has the events from that time until now sent again. A replay that is under way is merged into this one. */
    public Optional<Endpoint> replay(Caller caller, String id, Instant from) {
        return locked(caller, id, (sql, row, now) -> {
            if (from.isAfter(now.plus(CLOCK_TOLERANCE))) {
                throw badField("/from", "must not be in the future");
            }
            if (row.getDisabledAt() != null) {
                throw new Refusal(Refusal.Kind.CONFLICT, "The endpoint is disabled. Enable it first.");
            }
            START_REPLAY
                    .with("endpoint", row.getSeq())
                    .with("account", row.getAccountSeq())
                    .with("from", from)
                    .execute(sql);
        });
    }

    /** Erases its secrets and any password. Its waiting webhooks are dropped as they come due. */
    public Optional<Endpoint> delete(Caller caller, String id) {
        return locked(caller, id, (sql, row, _) -> {
            row.setSecret(null);
            row.setOldSecrets(null);
            row.setUrl(WebhookUrl.masked(row.getUrl()));
            sql.deleteFrom(REPLAY).where(REPLAY.ENDPOINT_SEQ.eq(row.getSeq())).execute();
        });
    }

    /** Gives its waiting deliveries a fresh start. */
    private static void revise(EndpointRecord row) {
        row.setRevision(row.getRevision() + 1);
    }

    private Optional<Endpoint> locked(Caller caller, String id, Action action) {
        return database.transaction(sql -> sql.selectFrom(ENDPOINT)
                .where(Endpoints.ownedBy(caller), ENDPOINT.ID.eq(id))
                .forNoKeyUpdate()
                .fetchOptional()
                .map(row -> {
                    action.apply(sql, row, sql.fetchValue(DSL.currentInstant()));
                    if (row.touched()) {
                        sql.executeUpdate(row, ENDPOINT.SEQ.eq(row.getSeq()));
                    }
                    return Endpoints.read(sql, ENDPOINT.SEQ.eq(row.getSeq())).getFirst();
                }));
    }

    private static InvalidRequest badField(String pointer, String rule) {
        return new InvalidRequest(InvalidRequest.Kind.BAD_FIELDS, pointer, rule);
    }
}
