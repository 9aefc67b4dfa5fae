package dev.payonce.core.events;

import static dev.payonce.schema.generated.Tables.EVENT;
import static dev.payonce.schema.generated.Tables.FEED_START;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toMap;

import dev.payonce.core.Queries;
import dev.payonce.core.ResultPage;
import dev.payonce.core.accounts.Caller;
import dev.payonce.core.events.Event.Cursor;
import dev.payonce.core.payments.Payment;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.tables.records.EventRecord;
import dev.payonce.schema.generated.tables.records.PaymentRecord;
import dev.payonce.schema.generated.tables.records.RefundRecord;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.jooq.Condition;
import org.jooq.JSON;
import org.jooq.Records;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Reads events: an account's feed, a payment's timeline, or single ones. */
public record Events(Database database) {
    private static final SqlFile<Event.Key> FEED = SqlFile.load(Events.class, "feed.sql", Event.Key.class);
    private static final SqlFile<Row> WITH_SUBJECTS = SqlFile.load(
            Events.class,
            "with-subjects.sql",
            Row.class,
            Map.of("EVENT_COLUMNS", EVENT, "PAYMENT_COLUMNS", PAYMENT, "REFUND_COLUMNS", REFUND));
    private static final ArrayColumns<Event.Key> KEYS =
            new ArrayColumns<Event.Key>().and("subject", Event.Key::subject).and("version", Event.Key::version);

    /** An event with its subject, which is either a payment or a refund. */
    record Row(
            EventRecord event,
            @Nullable PaymentRecord payment,
            @Nullable RefundRecord refund,
            @Nullable JSON metadataThen,
            long number,
            long bytesSoFar) {
        Event decode() {
            return payment == null ? Event.of(event, requireNonNull(refund)) : Event.of(event, payment, metadataThen);
        }
    }

    /** A page of the feed. {@code next} is the cursor for the next page, also if this one is empty. */
    public record Feed(List<Event> events, Cursor next) {}

    /** Empty if retention has deleted events that follow the cursor. Without a cursor, it starts at the oldest. */
    public Optional<Feed> feed(Caller caller, @Nullable Cursor given, int limit) {
        Cursor from = given == null ? start(caller) : given;
        List<Event.Key> keys = database.statement(FEED.with("account", caller.accountSeq())
                .with("place", from.place())
                .with("subject", from.subject())
                .with("version", from.version())
                .with("limit", limit)::fetch);
        List<Event> events = page(keys);
        if (given == null && events.isEmpty() && !keys.isEmpty()) {
            // Retention has deleted the whole page since its keys were read, so the feed now starts later.
            return feed(caller, null, limit);
        }
        // The start is read after the events, because retention may have deleted some meanwhile.
        return given != null && given.compareTo(start(caller)) < 0
                ? Optional.empty()
                : Optional.of(new Feed(
                        events, events.isEmpty() ? from : events.getLast().cursor()));
    }

    /** The payment's events after a version, oldest first. */
    public ResultPage<Event> timeline(Payment payment, int afterVersion, int limit) {
        var keys = keys(EVENT.SUBJECT.eq(payment.seq()).and(EVENT.VERSION.gt(afterVersion)), limit);
        List<Event> events = page(keys.items());
        boolean cut = keys.more() || events.size() < keys.items().size();
        return new ResultPage<>(
                events, cut && !events.isEmpty() && events.getLast().id().version() < payment.version());
    }

    public Optional<Event> find(Caller caller, EventId id) {
        Condition which = EVENT.SUBJECT
                .eq(DSL.coalesce(
                        DSL.field(DSL.select(PAYMENT.SEQ).from(PAYMENT).where(PAYMENT.ID.eq(id.subject()))),
                        DSL.field(DSL.select(REFUND.SEQ).from(REFUND).where(REFUND.ID.eq(id.subject())))))
                .and(EVENT.VERSION.eq(id.version()))
                .and(Queries.withoutIndex(EVENT.ACCOUNT_SEQ.eq(caller.accountSeq())));
        return page(keys(which, 1).items()).stream()
                .filter(event -> event.id().equals(id))
                .findFirst();
    }

    /** Those of the events that still exist. Each is decoded when it is asked for, so a bad one fails alone. */
    public Map<Event.Key, Supplier<Event>> byKey(List<Event.Key> keys) {
        return rows(keys, Integer.MAX_VALUE).stream()
                .collect(toMap(
                        row -> new Event.Key(
                                row.event().getSubject(), row.event().getVersion()),
                        row -> row::decode));
    }

    private Cursor start(Caller caller) {
        return database.statement(sql -> sql.fetchOptional(FEED_START, FEED_START.ACCOUNT_SEQ.eq(caller.accountSeq())))
                .map(row -> new Cursor(row.getPlace(), row.getSubject(), row.getVersion()))
                .orElse(Cursor.START);
    }

    private ResultPage<Event.Key> keys(Condition which, int limit) {
        return database.statement(sql -> ResultPage.fetch(
                sql.select(EVENT.SUBJECT, EVENT.VERSION)
                        .from(EVENT)
                        .where(which)
                        .orderBy(EVENT.VERSION),
                limit,
                Records.mapping(Event.Key::new)));
    }

    /** As many of the events as fit in a page. */
    private List<Event> page(List<Event.Key> keys) {
        return keys.isEmpty()
                ? List.of()
                : rows(keys, ResultPage.MAX_BYTES).stream().map(Row::decode).toList();
    }

    private List<Row> rows(List<Event.Key> keys, int maxBytes) {
        return database.statement(WITH_SUBJECTS.with(KEYS, keys).with("max_bytes", maxBytes)::fetch);
    }
}
