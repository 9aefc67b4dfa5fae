package dev.payonce.core.webhooks;

import static dev.payonce.schema.generated.Tables.ENDPOINT;
import static dev.payonce.schema.generated.Tables.OUTBOX;

import dev.payonce.core.ClientJson;
import dev.payonce.core.events.Event;
import dev.payonce.core.events.Events;
import dev.payonce.outbox.FencedWrites;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.EventType;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.Record;
import org.jspecify.annotations.Nullable;

/** A worker's way to webhooks. */
public final class DeliveryStore implements AutoCloseable {
    /** The waits between twelve tries, a little over three days in all. */
    private static final List<Duration> SCHEDULE = Stream.of(
                    "5S", "30S", "2M", "10M", "30M", "2H", "5H", "10H", "14H", "20H", "24H")
            .map(wait -> Duration.parse("PT" + wait))
            .toList();

    /** Bounds the memory that a claim of large events takes beyond their bodies. */
    private static final int EVENTS_PER_READ = 100;

    private static final int GONE = 410;

    private static final String CLAIM = """
            with claimed as (%s)
            select claimed.*, found.* from claimed left join lateral (
                select url, secret from endpoint where seq = claimed.flow and secret is not null and disabled_at is null
                limit 1) found on true
            """.formatted(Outbox.CLAIM);

    private static final List<Field<?>> COLUMNS = Stream.concat(
                    Outbox.CLAIMED.stream(), Stream.of(ENDPOINT.URL, ENDPOINT.SECRET))
            .toList();

    /** One event, ready to send. */
    @SuppressWarnings("ArrayRecordComponent") // The body is signed and sent, and never compared.
    public record Message(String id, EventType type, byte[] body) {}

    /**
     * A leased row.
     *
     * @param message null if there is nothing to do, because the endpoint or the event is gone. It throws if the event
     *     cannot be decoded, which fails this row and not those claimed beside it
     */
    public record Webhook(
            Lease lease,
            int endpointSeq,
            Instant claimedAt,
            String url,
            String secret,
            @Nullable Supplier<Message> message) {}

    /** One try. It succeeded if there is no error. */
    public record Try(
            Webhook webhook,
            Message message,
            Duration took,
            @Nullable Integer status,
            @Nullable String error) implements FencedWrites.Write {
        @Override
        public Lease lease() {
            return webhook.lease();
        }

        @Override
        public NextStep next() {
            int failures = lease().failures();
            return error == null || disables() || failures >= SCHEDULE.size()
                    ? NextStep.FINISH
                    : new NextStep.Later(SCHEDULE.get(failures), Priority.BULK, error);
        }

        boolean disables() {
            return Objects.equals(status, GONE);
        }
    }

    private static final ArrayColumns<Try> TRIES = FencedWrites.<Try>columns()
            .and("endpoint_seq", "int", each -> each.webhook().endpointSeq())
            .and("attempt", "int", each -> each.lease().failures() + 1)
            .and("event_id", "text", each -> each.message().id())
            .and("event_type", "event_type", each -> each.message().type().getLiteral())
            .and("duration_ms", "int", each -> each.took().toMillis())
            .and("status_code", "int", Try::status)
            .and("problem", "text", Try::error)
            .and("disables", "boolean", Try::disables);

    private static final String JUDGE = """
            select change.*, 'granted' as verdict
            from $changes, lateral (select lease from outbox where id = change.id for update $wait) work
            where work.lease = change.lease
            """;

    private static final String WRITES = """
            recorded as (
                insert into delivery (endpoint_seq, attempt, event_id, event_type, duration_ms, status_code, error, next_try_at)
                select endpoint_seq, attempt, event_id, event_type, duration_ms, status_code, problem, now() + after from held),
            disabled as (
                update endpoint set disabled_at = coalesce(disabled_at, now())
                where seq = any(array(select endpoint_seq from held where disables)))
            """;

    private final Database database;
    private final Events events;
    private final FencedWrites<Try> writes;

    public DeliveryStore(Database database, int slots, MeterRegistry meters) {
        this.database = database;
        this.events = new Events(database);
        this.writes =
                new FencedWrites<>(database, new FencedWrites.Sql<>("webhook", TRIES, JUDGE, WRITES), slots, meters);
    }

    /** Leases those of the outbox rows that are queued. */
    public List<Webhook> claim(List<Long> outboxIds) {
        List<Record> rows = database.statement(sql -> sql.resultQuery(CLAIM, (Object) outboxIds.toArray(Long[]::new))
                .coerce(COLUMNS)
                .fetch());
        Map<Event.Key, Supplier<Message>> messages = new HashMap<>();
        rows.stream()
                .filter(row -> row.get(ENDPOINT.URL) != null)
                .map(DeliveryStore::key)
                .distinct()
                .gather(Gatherers.windowFixed(EVENTS_PER_READ))
                .forEach(keys -> events.byKey(keys).forEach((key, event) -> messages.put(key, render(event))));
        return rows.stream()
                .map(row -> new Webhook(
                        Lease.of(row),
                        row.get(OUTBOX.FLOW),
                        row.get(Outbox.CLAIMED_AT),
                        row.get(ENDPOINT.URL),
                        row.get(ENDPOINT.SECRET),
                        row.get(ENDPOINT.URL) == null ? null : messages.get(key(row))))
                .toList();
    }

    /** False if the lease has passed on. */
    public boolean recordIfLeased(Try attempt) {
        return writes.submit(attempt).isPresent();
    }

    public boolean dropIfLeased(Webhook webhook) {
        return database.statement(sql -> Outbox.finishIfLeased(sql, webhook.lease()));
    }

    /** At once, so that only the body stays in memory. */
    private static Supplier<Message> render(Supplier<Event> stored) {
        try {
            Event event = stored.get();
            Message message = new Message(event.id().toString(), event.type(), ClientJson.json(event.view()));
            return () -> message;
        } catch (RuntimeException undecodable) {
            return () -> {
                throw undecodable;
            };
        }
    }

    private static Event.Key key(Record row) {
        return new Event.Key(row.get(OUTBOX.EVENT_SUBJECT), row.get(OUTBOX.EVENT_VERSION));
    }

    @Override
    public void close() {
        writes.close();
    }
}
