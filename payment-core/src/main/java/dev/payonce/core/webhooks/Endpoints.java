package dev.payonce.core.webhooks;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.DELIVERY;
import static dev.payonce.schema.generated.Tables.ENDPOINT;
import static dev.payonce.schema.generated.Tables.ENDPOINTS_FOR;
import static dev.payonce.schema.generated.Tables.REPLAY;
import static org.jooq.Records.mapping;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.events.Event;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.EventType;
import dev.payonce.schema.generated.tables.records.EndpointRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** An account's webhook endpoints, and the record of what was sent to them. */
public record Endpoints(Database database) {
    /** A bound, because each event writes an outbox row for every endpoint. */
    public static final int MAX_PER_ACCOUNT = 16;

    /**
     * An endpoint as its client sees it.
     *
     * @param eventTypes null for all
     * @param secret set only in the answer that makes it
     * @param oldSecretExpiresAt when the oldest secret that still signs stops doing so
     * @param replayingFrom the start of a replay whose deliveries have not all been scheduled yet
     */
    public record Endpoint(
            String id,
            String url,
            @Nullable List<String> eventTypes,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String secret,

            Instant createdAt,
            @Nullable Instant disabledAt,
            @Nullable Instant oldSecretExpiresAt,
            @Nullable Instant replayingFrom) {
        static Endpoint of(EndpointRecord row, Instant now, @Nullable Instant replayingFrom) {
            return new Endpoint(
                    row.getId(),
                    WebhookUrl.masked(row.getUrl()),
                    row.getEventTypes() == null
                            ? null
                            : Stream.of(row.getEventTypes())
                                    .map(EventType::getLiteral)
                                    .toList(),
                    null,
                    row.getCreatedAt(),
                    row.getDisabledAt(),
                    OldSecrets.at(now, row.getOldSecrets()).firstExpiry().orElse(null),
                    replayingFrom);
        }

        @JsonProperty
        public boolean enabled() {
            return disabledAt == null;
        }

        Endpoint showing(SigningSecret made) {
            return new Endpoint(
                    id, url, eventTypes, made.reveal(), createdAt, disabledAt, oldSecretExpiresAt, replayingFrom);
        }
    }

    /** One try. {@code nextTryAt} is null if it succeeded or was the last. */
    public record Delivery(
            @JsonIgnore long seq,
            String eventId,
            String eventType,
            int attempt,
            boolean succeeded,
            @Nullable Integer statusCode,
            @Nullable String error,
            int durationMs,
            Instant triedAt,
            @Nullable Instant nextTryAt) {}

    /** Empty if the account has as many as it may. */
    public Optional<Endpoint> create(
            Caller caller, WebhookUrl url, @Nullable List<EventType> types, SigningSecret secret) {
        return database.transaction(sql -> {
            // The lock keeps two requests from passing the limit together.
            sql.selectOne()
                    .from(ACCOUNT)
                    .where(ACCOUNT.SEQ.eq(caller.accountSeq()))
                    .forNoKeyUpdate()
                    .fetch();
            if (sql.fetchCount(ENDPOINT, ownedBy(caller)) >= MAX_PER_ACCOUNT) {
                return Optional.empty();
            }
            EndpointRecord row = sql.insertInto(ENDPOINT)
                    .set(ENDPOINT.ACCOUNT_SEQ, caller.accountSeq())
                    .set(ENDPOINT.API_KEY_SEQ, caller.keySeq())
                    .set(ENDPOINT.URL, url.reveal())
                    .set(ENDPOINT.EVENT_TYPES, types == null ? null : types.toArray(EventType[]::new))
                    .set(ENDPOINT.SECRET, secret.reveal())
                    .returning()
                    .fetchSingle();
            return Optional.of(Endpoint.of(row, row.getCreatedAt(), null).showing(secret));
        });
    }

    /** Oldest first. */
    public List<Endpoint> list(Caller caller) {
        return database.statement(sql -> read(sql, ownedBy(caller)));
    }

    public Optional<Endpoint> find(Caller caller, String id) {
        return database.statement(sql -> read(sql, ownedBy(caller).and(ENDPOINT.ID.eq(id)))).stream()
                .findFirst();
    }

    /** Newest first. Empty if the account has no such endpoint. */
    public Optional<ResultPage<Delivery>> deliveries(Caller caller, String id, long beforeSeq, int limit) {
        return row(caller, id)
                .map(endpoint -> database.statement(sql -> ResultPage.fetch(
                        sql.select(
                                        DELIVERY.SEQ,
                                        DELIVERY.EVENT_ID,
                                        DELIVERY.EVENT_TYPE.cast(String.class),
                                        DELIVERY.ATTEMPT,
                                        DELIVERY.ERROR.isNull(),
                                        DELIVERY.STATUS_CODE,
                                        DELIVERY.ERROR,
                                        DELIVERY.DURATION_MS,
                                        DELIVERY.TRIED_AT,
                                        DELIVERY.NEXT_TRY_AT)
                                .from(DELIVERY)
                                .where(DELIVERY.ENDPOINT_SEQ.eq(endpoint.getSeq()), DELIVERY.SEQ.lt(beforeSeq))
                                .orderBy(DELIVERY.SEQ.desc()),
                        limit,
                        mapping(Delivery::new))));
    }

    /** Sends the event again to the enabled endpoints that want its type, or to one of them. Returns how many that is. */
    public int resend(Caller caller, Event event, @Nullable String endpointId) {
        var wanting = ENDPOINTS_FOR.call(caller.accountSeq(), event.type());
        Condition chosen = endpointId == null ? DSL.noCondition() : wanting.ID.eq(endpointId);
        var seqs = DSL.select(wanting.SEQ).from(wanting).where(chosen, wanting.DISABLED_AT.isNull());
        Event.Cursor cursor = event.cursor();
        return new Outbox(database).addWebhooks(seqs, cursor.subject(), cursor.version());
    }

    static List<Endpoint> read(DSLContext sql, Condition which) {
        Field<Instant> now = DSL.currentInstant().as("now");
        Field<Instant> replayingFrom = DSL.select(REPLAY.EVENTS_FROM)
                .from(REPLAY)
                .where(REPLAY.ENDPOINT_SEQ.eq(ENDPOINT.SEQ))
                .asField("replaying_from");
        return sql.select(ENDPOINT.fields())
                .select(now, replayingFrom)
                .from(ENDPOINT)
                .where(which)
                .orderBy(ENDPOINT.SEQ)
                .fetch(row -> Endpoint.of(row.into(ENDPOINT), row.get(now), row.get(replayingFrom)));
    }

    private Optional<EndpointRecord> row(Caller caller, String id) {
        return database.statement(sql -> sql.fetchOptional(ENDPOINT, ownedBy(caller), ENDPOINT.ID.eq(id)));
    }

    /** A deleted endpoint keeps its row, without the secret. */
    static Condition ownedBy(Caller caller) {
        return ENDPOINT.ACCOUNT_SEQ.eq(caller.accountSeq()).and(ENDPOINT.SECRET.isNotNull());
    }
}
