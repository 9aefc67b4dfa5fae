package dev.payonce.core.events;

import static dev.payonce.schema.generated.Tables.EVENT;
import static dev.payonce.schema.generated.Tables.FEED_START;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.stream.Collectors.toMap;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.events.Event.Cursor;
import dev.payonce.core.payments.Payment;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jooq.Field;
import org.jooq.JSON;
import org.jooq.Record;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads events: an account's feed, a payment's timeline, or single ones. */
public final class Events {
    private static final Field<JSON> METADATA_THEN = DSL.field("metadata_then", JSON.class);

    private static final List<Field<?>> COLUMNS = Stream.of(
                    EVENT.fields(), PAYMENT.fields(), REFUND.fields(), new Field<?>[] {METADATA_THEN})
            .flatMap(Arrays::stream)
            .toList();

    // One statement, so that an event and its subject come from one snapshot. Its last parameter bounds their text.
    private static final String WITH_SUBJECTS =
            """
            select * from (
                select %s, %s, %s, later.old_metadata as metadata_then,
                    sum(octet_length(concat(payment.description, payment.metadata, payment.gateway_options,
                                            later.old_metadata))) over (order by number) as bytes,
                    number
                from (select *, row_number() over () as number from (%%s) chosen) event
                left join lateral (select * from payment where seq = event.subject limit 1) payment on true
                left join lateral (select * from refund where seq = event.subject limit 1) refund on true
                left join lateral (
                    select old_metadata from event newer
                    where subject = event.subject and version > event.version and old_metadata is not null
                    order by version limit 1) later on true) whole
            where bytes <= ? order by number
            """.formatted(JsonColumns.columns(EVENT), JsonColumns.columns(PAYMENT), JsonColumns.columns(REFUND));

    // Only transactions older than the oldest that is still open, so none can later commit behind the cursor.
    private static final String FEED = WITH_SUBJECTS.formatted("""
            select * from event
            where account_seq = ? and (place, subject, version) > (?, ?, ?)
              and place < (select feed_shift() + pg_snapshot_xmin(pg_current_snapshot())::text::bigint)
            order by place, subject, version limit ?
            """);

    private static final String TIMELINE =
            WITH_SUBJECTS.formatted("select * from event where subject = ? and version > ? order by version limit ?");

    // "+ 0" keeps the planner off the index of the account's feed.
    private static final String BY_ID = WITH_SUBJECTS.formatted("""
            select * from event
            where subject = coalesce((select seq from payment where id = ?), (select seq from refund where id = ?))
              and version = ? and account_seq + 0 = ?
            """);

    private static final ArrayColumns<Event.Key> KEYS = new ArrayColumns<Event.Key>()
            .and("subject", "bigint", Event.Key::subject)
            .and("version", "int", Event.Key::version);

    private static final String BY_KEYS = WITH_SUBJECTS.formatted("""
            select found.* from %s,
                lateral (select * from event where subject = key.subject and version = key.version limit 1) found
            """.formatted(KEYS.unnest("key")));

    /** A page of the feed. {@code next} is where to go on, also if the page is empty. */
    public record Feed(List<Event> events, Cursor next) {}

    private final Database database;

    public Events(Database database) {
        this.database = database;
    }

    /** Empty if retention has deleted events that follow the cursor. Without one, it starts at the oldest. */
    public Optional<Feed> feed(Caller caller, @Nullable Cursor given, int limit) {
        Cursor from = given == null ? start(caller) : given;
        List<Event> events = read(
                FEED, caller.accountSeq(), from.place(), from.subject(), from.version(), limit, ResultPage.MAX_BYTES);
        // Asked afterwards, because retention may have run meanwhile.
        return given != null && given.compareTo(start(caller)) < 0
                ? Optional.empty()
                : Optional.of(new Feed(
                        events, events.isEmpty() ? from : events.getLast().cursor()));
    }

    /** The payment's events after a version, oldest first. */
    public ResultPage<Event> timeline(Payment payment, int afterVersion, int limit) {
        List<Event> events = read(TIMELINE, payment.seq(), afterVersion, limit, ResultPage.MAX_BYTES);
        boolean more = !events.isEmpty()
                && events.getLast().id().version() < payment.version()
                && !read(TIMELINE, payment.seq(), events.getLast().id().version(), 1, ResultPage.MAX_BYTES)
                        .isEmpty();
        return new ResultPage<>(events, more);
    }

    public Optional<Event> find(Caller caller, EventId id) {
        return read(BY_ID, id.subject(), id.subject(), id.version(), caller.accountSeq(), ResultPage.MAX_BYTES).stream()
                .filter(event -> event.id().equals(id))
                .findFirst();
    }

    /** Those of the events that still exist. Each is decoded when it is asked for, so a bad one fails alone. */
    public Map<Event.Key, Supplier<Event>> byKey(List<Event.Key> keys) {
        return rows(BY_KEYS, KEYS.of(keys, Integer.MAX_VALUE)).stream()
                .collect(toMap(
                        row -> new Event.Key(row.get(EVENT.SUBJECT), row.get(EVENT.VERSION)),
                        row -> () -> decode(row)));
    }

    private Cursor start(Caller caller) {
        return database.statement(sql -> sql.fetchOptional(FEED_START, FEED_START.ACCOUNT_SEQ.eq(caller.accountSeq())))
                .map(row -> new Cursor(row.getPlace(), row.getSubject(), row.getVersion()))
                .orElse(Cursor.START);
    }

    private List<Event> read(String statement, @Nullable Object... values) {
        return rows(statement, values).stream().map(Events::decode).toList();
    }

    private List<Record> rows(String statement, @Nullable Object... values) {
        return database.statement(
                sql -> sql.resultQuery(statement, values).coerce(COLUMNS).fetch());
    }

    private static Event decode(Record row) {
        return row.get(PAYMENT.SEQ) == null
                ? Event.of(row.into(EVENT), row.into(REFUND))
                : Event.of(row.into(EVENT), row.into(PAYMENT), row.get(METADATA_THEN));
    }
}
