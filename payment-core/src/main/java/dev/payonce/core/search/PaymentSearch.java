package dev.payonce.core.search;

import static dev.payonce.core.search.IndexRanges.newestFirst;
import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.API_KEY;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.select;

import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.ReadReplica;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jooq.Condition;
import org.jooq.Configuration;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.Record;
import org.jooq.Record2;
import org.jooq.Select;
import org.jooq.TableField;
import org.jooq.conf.RenderQuotedNames;
import org.jooq.conf.RenderTable;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Lists payments, newest first: those of one account for a client, and of all accounts for an operator. */
public record PaymentSearch(Database database, ReadReplica replica) {
    private static final int EXPORT_CHUNK = 2000;

    private static final Field<Integer> FOUND = DSL.field(DSL.name("found"), Integer.class);
    private static final Field<Integer> BYTES = DSL.octetLength(
            DSL.function("concat", String.class, PAYMENT.DESCRIPTION, PAYMENT.METADATA, PAYMENT.GATEWAY_OPTIONS));

    private static final Field<String> ACCOUNT_ID = lookUp(ACCOUNT.ID, ACCOUNT.SEQ.eq(PAYMENT.ACCOUNT_SEQ));
    private static final Field<String> ACCOUNT_NAME = lookUp(ACCOUNT.NAME, ACCOUNT.SEQ.eq(PAYMENT.ACCOUNT_SEQ));
    private static final Field<String> API_KEY_ID = lookUp(API_KEY.ID, API_KEY.SEQ.eq(PAYMENT.API_KEY_SEQ));

    /** A page, and where the next one starts. A page may be short or empty although another follows it. */
    public record Results(
            List<OwnedPayment> items, @Nullable ListPosition next) {}

    public Optional<OwnedPayment> find(PaymentId id) {
        var one = select(PAYMENT.SEQ, PAYMENT.CREATED_AT).from(PAYMENT).where(PAYMENT.ID.eq(id.hash()));
        return database.statement(sql -> read(sql, one, PAYMENT.CREATED_AT, 1, null)).items().stream()
                .findFirst();
    }

    /** Reads from the replica, if there is one. */
    public Results page(SearchCriteria given, @Nullable ListPosition after, int limit) {
        // A client whose key a lagging replica does not find might pay again under another key.
        ReadReplica source = given.filter().idempotencyKey() == null ? replica : ReadReplica.primaryOnly(database);
        return page(source, given, after, limit);
    }

    /**
     * The same, but a search by nothing except the time of success is in that order. A page then costs the same however
     * long before their success the payments were accepted.
     */
    public Results browse(SearchCriteria given, @Nullable ListPosition after, int limit) {
        SearchCriteria criteria = given.withTextAsFilter();
        if (!criteria.isOnlyBySuccess()) {
            return page(criteria, after, limit);
        }
        SearchConditions wanted = SearchConditions.bySuccess(criteria, after);
        IndexRanges ranges = wanted.ranges();
        return replica.statement(sql -> read(sql, ranges.newest(wanted.all(), limit + 1), ranges.time(), limit, null));
    }

    /** The first page, from the primary. */
    public Results latest(SearchCriteria given, int limit) {
        return page(ReadReplica.primaryOnly(database), given, null, limit);
    }

    /** Every match, account by account. Each chunk is a statement of its own, read when the last has been used. */
    public void forEach(SearchCriteria given, Consumer<OwnedPayment> action) {
        SearchCriteria criteria = given.withTextAsFilter();
        for (String account : replica.statement(sql -> sql.select(ACCOUNT.ID)
                .from(ACCOUNT)
                .where(SearchConditions.accounts(criteria))
                .orderBy(ACCOUNT.SEQ)
                .fetch(ACCOUNT.ID))) {
            ListPosition after = null;
            do {
                Results chunk = browse(criteria.within(account), after, EXPORT_CHUNK);
                chunk.items().forEach(action);
                after = chunk.next();
            } while (after != null);
        }
    }

    private static Results page(ReadReplica source, SearchCriteria given, @Nullable ListPosition after, int limit) {
        SearchCriteria criteria = given.withTextAsFilter();
        SearchConditions wanted = SearchConditions.of(criteria, after);
        IndexRanges ranges = wanted.ranges();
        return source.statement(sql -> {
            if (criteria.identifiers().isEmpty()) {
                SearchConditions.Scan scan = wanted.chooseScan(sql);
                return read(sql, ranges.newest(scan.condition(), limit + 1), ranges.time(), limit, scan.stopsAt());
            }
            List<Select<Record2<Long, Instant>>> matches = new ArrayList<>();
            for (String identifier : criteria.identifiers()) {
                matches.add(ranges.among(ranges.identifiedBy(sql, identifier), wanted.all()));
            }
            for (String text : criteria.spellings()) {
                for (Field<String> column : List.of(PAYMENT.REFERENCE, PAYMENT.CUSTOMER, PAYMENT.BATCH)) {
                    matches.add(ranges.newest(wanted.all().and(column.eq(text)), limit + 1));
                }
            }
            return read(sql, matches.stream().reduce(Select::union).orElseThrow(), ranges.time(), limit, null);
        });
    }

    /** Reads the newest of the matches whole, up to the limit and to {@link ResultPage#MAX_BYTES}. */
    private static Results read(
            DSLContext sql,
            Select<Record2<Long, Instant>> matches,
            Field<Instant> time,
            int limit,
            @Nullable Instant stopsAt) {
        var bytesSoFar = DSL.sum(BYTES).over(DSL.orderBy(newestFirst(time))).as("bytes_so_far");
        var newest = select(PAYMENT.SEQ)
                .from(matches.asTable(PAYMENT))
                .orderBy(newestFirst(time))
                .limit(inline(limit + 1));
        var measured = select(DSL.asterisk(), DSL.count().over().as(FOUND), bytesSoFar)
                .from(PAYMENT)
                .where(PAYMENT.SEQ.eq(DSL.any(DSL.array(newest))));
        // Bare column names keep a search with many filters under the 16 KB from which RDS Proxy pins a connection.
        Configuration terse = sql.configuration()
                .deriveSettings(settings ->
                        settings.withRenderTable(RenderTable.NEVER).withRenderQuotedNames(RenderQuotedNames.NEVER));
        List<Record> rows = terse.dsl()
                .select(PAYMENT.fields())
                .select(FOUND, ACCOUNT_ID, ACCOUNT_NAME, API_KEY_ID)
                .from(measured.asTable(PAYMENT))
                .where(bytesSoFar.le(inline(BigDecimal.valueOf(ResultPage.MAX_BYTES))))
                .orderBy(newestFirst(time))
                .limit(inline(limit))
                .fetch();
        List<OwnedPayment> items = rows.stream()
                .map(row -> new OwnedPayment(
                        Payment.of(row.into(PAYMENT)), row.get(ACCOUNT_ID), row.get(ACCOUNT_NAME), row.get(API_KEY_ID)))
                .toList();
        if (!rows.isEmpty() && rows.getFirst().get(FOUND) > rows.size()) {
            Record last = rows.getLast();
            return new Results(items, new ListPosition(last.get(time), last.get(PAYMENT.SEQ)));
        }
        return new Results(items, stopsAt == null ? null : new ListPosition(stopsAt, 0));
    }

    private static Field<String> lookUp(TableField<?, String> column, Condition row) {
        return select(column).from(column.getTable()).where(row).asField();
    }
}
