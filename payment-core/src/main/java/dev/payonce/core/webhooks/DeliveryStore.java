package dev.payonce.core.webhooks;

import static java.util.stream.Collectors.joining;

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
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.EventType;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import java.util.stream.Stream;
import org.jooq.JSON;
import org.jspecify.annotations.Nullable;

/** Leases the outbox rows of webhooks for a worker, and records each try to deliver them. */
public final class DeliveryStore implements AutoCloseable {
    /** The waits between twelve tries, a little over three days in all. */
    private static final List<Duration> SCHEDULE = Stream.of(
                    "5S", "30S", "2M", "10M", "30M", "2H", "5H", "10H", "14H", "20H", "24H")
            .map(wait -> Duration.parse("PT" + wait))
            .toList();

    /** An endpoint that asks for more has probably sent milliseconds or a timestamp. */
    private static final Duration MAX_RETRY_AFTER = Duration.ofHours(1);

    /** Bounds the memory that a claim of large events takes beyond their bodies. */
    private static final int EVENTS_PER_READ = 100;

    private static final int GONE = 410;

    private static final SqlFile<Claimed> CLAIM =
            SqlFile.load(DeliveryStore.class, "claim-deliveries.sql", Claimed.class, Outbox.SQL_CONSTANTS);

    private static final FencedWrites.Statement RECORD =
            FencedWrites.Statement.load(DeliveryStore.class, "record-deliveries.sql", Map.of());

    private record Claimed(
            Lease lease,
            int endpointSeq,
            int revision,
            Event.Key event,
            Instant claimedAt,
            String url,
            String secret,
            @Nullable JSON oldSecrets) {
        List<String> secrets() {
            Stream<String> old =
                    OldSecrets.at(claimedAt, oldSecrets).entries().stream().map(OldSecrets.Entry::secret);
            return Stream.concat(Stream.of(secret), old).toList();
        }
    }

    /** One event, ready to send. */
    @SuppressWarnings("ArrayRecordComponent") // The body is signed and sent, and never compared.
    public record Message(String id, EventType type, byte[] body) {}

    /**
     * A leased row.
     *
     * @param revision the endpoint's, when it was read
     * @param message null if retention has just deleted the event. It throws if the event cannot be decoded, which fails
     *     this row and not those claimed beside it
     */
    public record Webhook(
            Lease lease,
            int endpointSeq,
            int revision,
            Instant claimedAt,
            String url,
            List<String> secrets,
            @Nullable Supplier<Message> message) {
        public long timestamp() {
            return claimedAt.getEpochSecond();
        }

        /** The value of {@code webhook-signature}: a signature for each secret, with spaces between them. */
        public String signatures(Message signed) {
            return secrets.stream()
                    .map(secret -> SigningSecret.parse(secret).orElseThrow())
                    .map(secret -> secret.sign(signed.id(), timestamp(), signed.body()))
                    .collect(joining(" "));
        }
    }

    /**
     * One try. It succeeded if there is no error.
     *
     * @param retryAfter the wait that the endpoint asked for, which can only lengthen the schedule's
     */
    public record Try(
            Webhook webhook,
            Message message,
            Duration took,
            @Nullable Integer status,
            @Nullable String error,
            Duration retryAfter)
            implements FencedWrites.Write {
        @Override
        public Lease lease() {
            return webhook.lease();
        }

        @Override
        public NextStep next() {
            int failures = lease().failures();
            if (disables()) {
                // The next claim defers it, with the endpoint's other deliveries.
                return new NextStep.Later(Duration.ZERO, Priority.BULK, error);
            }
            return error == null || failures >= SCHEDULE.size()
                    ? NextStep.FINISH
                    : new NextStep.Later(waitAfter(failures), Priority.BULK, error);
        }

        private Duration waitAfter(int failures) {
            Duration asked = Collections.min(List.of(retryAfter, MAX_RETRY_AFTER));
            return Collections.max(List.of(asked, SCHEDULE.get(failures)));
        }

        boolean disables() {
            return Objects.equals(status, GONE);
        }
    }

    private static final ArrayColumns<Try> TRIES = FencedWrites.<Try>columns()
            .and("endpoint_seq", each -> each.webhook().endpointSeq())
            .and("tried_revision", each -> each.webhook().revision())
            .and("attempt", each -> each.lease().failures() + 1)
            .and("event_id", each -> each.message().id())
            .and("event_type", each -> each.message().type().getLiteral())
            .and("duration_ms", each -> each.took().toMillis())
            .and("status_code", Try::status)
            .and("problem", Try::error)
            .and("disables", Try::disables);

    private final Database database;
    private final Events events;
    private final FencedWrites<Try> writes;

    public DeliveryStore(Database database, int slots, MeterRegistry meters) {
        this.database = database;
        this.events = new Events(database);
        this.writes = new FencedWrites<>("webhook", RECORD, TRIES, database, slots, meters);
    }

    /** Leases those of the outbox rows that are queued and have somewhere to go. */
    public List<Webhook> claim(List<Long> outboxIds) {
        List<Claimed> rows = database.statement(CLAIM.with("ids", outboxIds)::fetch);
        Map<Event.Key, Supplier<Message>> messages = new HashMap<>();
        rows.stream()
                .map(Claimed::event)
                .distinct()
                .gather(Gatherers.windowFixed(EVENTS_PER_READ))
                .forEach(keys -> events.byKey(keys).forEach((key, event) -> messages.put(key, render(event))));
        return rows.stream()
                .map(row -> new Webhook(
                        row.lease(),
                        row.endpointSeq(),
                        row.revision(),
                        row.claimedAt(),
                        row.url(),
                        row.secrets(),
                        messages.get(row.event())))
                .toList();
    }

    /** False if the lease is no longer valid. */
    public boolean recordIfLeased(Try attempt) {
        return writes.submit(attempt).isPresent();
    }

    public boolean dropIfLeased(Webhook webhook) {
        return database.statement(sql -> Outbox.finishIfLeased(sql, webhook.lease()));
    }

    /** Renders the event at once, so that only its body stays in memory. */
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

    @Override
    public void close() {
        writes.close();
    }
}
