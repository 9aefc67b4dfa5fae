package dev.payonce.core.webhooks;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.DELIVERY;
import static dev.payonce.schema.generated.Tables.ENDPOINT;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.events.Event;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.EventType;
import dev.payonce.schema.generated.tables.records.DeliveryRecord;
import dev.payonce.schema.generated.tables.records.EndpointRecord;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** An account's webhook endpoints, and the record of what was sent to them. */
public final class Endpoints {
    /** Each event writes an outbox row for every one of them. */
    public static final int MAX_PER_ACCOUNT = 16;

    private static final String RESEND = """
            insert into outbox (lane, kind, flow, priority, event_subject, event_version)
            select 'webhooks', 'webhook', seq, %d, ?, ? from endpoints_for(?, ?::event_type) where id = coalesce(?::text, id)
            """.formatted(Priority.INTERACTIVE.rank());

    /** {@code secret} is set only in the answer that makes the endpoint, and {@code eventTypes} is null for all. */
    public record Endpoint(
            String id,
            String url,
            @Nullable List<String> eventTypes,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            String secret,

            Instant createdAt,
            @Nullable Instant disabledAt) {
        static Endpoint of(EndpointRecord row, @Nullable String secret) {
            return new Endpoint(
                    row.getId(),
                    row.getUrl(),
                    row.getEventTypes() == null
                            ? null
                            : Stream.of(row.getEventTypes())
                                    .map(EventType::getLiteral)
                                    .toList(),
                    secret,
                    row.getCreatedAt(),
                    row.getDisabledAt());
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
            @Nullable Instant nextTryAt) {
        static Delivery of(DeliveryRecord row) {
            return new Delivery(
                    row.getSeq(),
                    row.getEventId(),
                    row.getEventType().getLiteral(),
                    row.getAttempt(),
                    row.getError() == null,
                    row.getStatusCode(),
                    row.getError(),
                    row.getDurationMs(),
                    row.getTriedAt(),
                    row.getNextTryAt());
        }
    }

    private final Database database;

    public Endpoints(Database database) {
        this.database = database;
    }

    /** Empty if the account has as many as it may. */
    public Optional<Endpoint> create(Caller caller, URI url, @Nullable List<EventType> types, SigningSecret secret) {
        return database.transaction(sql -> {
            sql.selectOne()
                    .from(ACCOUNT)
                    .where(ACCOUNT.SEQ.eq(caller.accountSeq()))
                    .forNoKeyUpdate()
                    .fetch();
            if (sql.fetchCount(ENDPOINT, of(caller)) >= MAX_PER_ACCOUNT) {
                return Optional.empty();
            }
            EndpointRecord row = sql.insertInto(ENDPOINT)
                    .set(ENDPOINT.ACCOUNT_SEQ, caller.accountSeq())
                    .set(ENDPOINT.API_KEY_SEQ, caller.keySeq())
                    .set(ENDPOINT.URL, url.toString())
                    .set(ENDPOINT.EVENT_TYPES, types == null ? null : types.toArray(EventType[]::new))
                    .set(ENDPOINT.SECRET, secret.reveal())
                    .returning()
                    .fetchSingle();
            return Optional.of(Endpoint.of(row, secret.reveal()));
        });
    }

    /** Oldest first. */
    public List<Endpoint> list(Caller caller) {
        return database.statement(sql ->
                sql.selectFrom(ENDPOINT).where(of(caller)).orderBy(ENDPOINT.SEQ).fetch(row -> Endpoint.of(row, null)));
    }

    public Optional<Endpoint> find(Caller caller, String id) {
        return row(caller, id).map(row -> Endpoint.of(row, null));
    }

    /** Its waiting webhooks are dropped as they come due. */
    public Optional<Endpoint> delete(Caller caller, String id) {
        return database.statement(sql -> sql.update(ENDPOINT)
                        .setNull(ENDPOINT.SECRET)
                        .where(of(caller), ENDPOINT.ID.eq(id))
                        .returning()
                        .fetchOptional())
                .map(row -> Endpoint.of(row, null));
    }

    /** Newest first. Empty if the account has no such endpoint. */
    public Optional<ResultPage<Delivery>> deliveries(Caller caller, String id, long beforeSeq, int limit) {
        return row(caller, id)
                .map(endpoint -> ResultPage.of(
                        database.statement(sql -> sql.selectFrom(DELIVERY)
                                .where(DELIVERY.ENDPOINT_SEQ.eq(endpoint.getSeq()), DELIVERY.SEQ.lt(beforeSeq))
                                .orderBy(DELIVERY.SEQ.desc())
                                .limit(DSL.inline(limit + 1))
                                .fetch(Delivery::of)),
                        limit));
    }

    /** Sends the event again to the endpoints that want its type, or to one of them. Returns how many that is. */
    public int resend(Caller caller, Event event, @Nullable String endpointId) {
        return database.statement(sql -> sql.execute(
                RESEND,
                event.cursor().subject(),
                event.cursor().version(),
                caller.accountSeq(),
                event.type().getLiteral(),
                endpointId));
    }

    private Optional<EndpointRecord> row(Caller caller, String id) {
        return database.statement(sql -> sql.fetchOptional(ENDPOINT, of(caller), ENDPOINT.ID.eq(id)));
    }

    private static Condition of(Caller caller) {
        return ENDPOINT.ACCOUNT_SEQ.eq(caller.accountSeq()).and(ENDPOINT.SECRET.isNotNull());
    }
}
