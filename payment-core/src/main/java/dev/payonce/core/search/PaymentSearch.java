package dev.payonce.core.search;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.ListPosition;
import dev.payonce.core.ResultPage;
import dev.payonce.core.payments.Payment;
import dev.payonce.core.payments.PaymentId;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.ReadReplica;
import dev.payonce.platform.db.ReadSource;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.Field;
import org.jooq.QueryPart;
import org.jooq.Record;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Lists payments, newest first: those of one account for a client, and of all for an operator. */
public final class PaymentSearch {
    private static final int EXPORT_CHUNK = 2000;

    private static final String PAGE =
            """
            select * from (
                select %s, count(*) over () as total,
                    sum(octet_length(concat(description, metadata, gateway_options))) over (%s) as bytes_so_far,
                    (select id from account where seq = account_seq) as account_id,
                    (select name from account where seq = account_seq) as account_name,
                    (select id from api_key where seq = api_key_seq) as api_key_id
                from payment where seq = any(array(select seq from ({0}) found %2$s limit {1} + 1))) measured
            where bytes_so_far <= %d %2$s limit {1}
            """.formatted(JsonColumns.columns(PAYMENT), IndexRanges.NEWEST, ResultPage.MAX_BYTES);

    private static final Field<Long> TOTAL = DSL.field("total", Long.class);
    private static final Field<String> ACCOUNT_ID = DSL.field("account_id", String.class);
    private static final Field<String> ACCOUNT_NAME = DSL.field("account_name", String.class);
    private static final Field<String> API_KEY_ID = DSL.field("api_key_id", String.class);
    private static final List<Field<?>> COLUMNS = Stream.<Field<?>>concat(
                    PAYMENT.fieldStream(),
                    Stream.of(TOTAL, DSL.field("bytes_so_far", Long.class), ACCOUNT_ID, ACCOUNT_NAME, API_KEY_ID))
            .toList();

    /** A page, and where to go on unless it is the last. One before the last may be short, or empty. */
    public record Results(
            List<OwnedPayment> items, @Nullable ListPosition next) {}

    private final Database database;
    private final ReadReplica replica;

    public PaymentSearch(Database database, ReadReplica replica) {
        this.database = database;
        this.replica = replica;
    }

    public Optional<OwnedPayment> find(PaymentId id) {
        QueryPart one = DSL.sql("select seq, created_at from payment where {0}", PAYMENT.ID.eq(id.hash()));
        return database.statement(sql -> read(sql, List.of(one), 1, null)).items().stream()
                .findFirst();
    }

    /** As the replica has them, if there is one. */
    public Results page(SearchCriteria given, @Nullable ListPosition after, int limit) {
        // A key names one payment, and a client that is told "none" too early may pay again under another.
        return page(given.filter().idempotencyKey() == null ? replica : database, given, after, limit);
    }

    /** The first page, as it is this moment. */
    public Results latest(SearchCriteria given, int limit) {
        return page(database, given, null, limit);
    }

    private static Results page(ReadSource source, SearchCriteria given, @Nullable ListPosition after, int limit) {
        SearchCriteria criteria = given.narrowed();
        FilterConditions filtering = new FilterConditions(criteria.filter());
        IndexRanges runs = new IndexRanges(accounts(criteria), filtering.statuses());
        Condition period = filtering.period(after);
        Condition wanted = period.and(DSL.and(filtering.names())).and(DSL.and(ofKey(criteria)));
        return source.statement(sql -> {
            List<QueryPart> sources = new ArrayList<>();
            for (String name : criteria.uniqueNames()) {
                sources.add(runs.among(NameLookup.find(sql, runs.accounts(), name), wanted));
            }
            for (Condition group : groups(criteria)) {
                sources.add(runs.newest(wanted.and(group), limit + 1));
            }
            if (!sources.isEmpty()) {
                return read(sql, sources, limit, null);
            }
            FilteredScan sieve = FilteredScan.of(sql, runs, period, filtering.names(), ofKey(criteria));
            return read(sql, List.of(runs.newest(sieve.condition(), limit + 1)), limit, sieve.horizon());
        });
    }

    /** Every match, account by account. Each chunk is a statement of its own, read when the last has been used. */
    public void forEach(SearchCriteria given, Consumer<OwnedPayment> action) {
        SearchCriteria criteria = given.narrowed();
        for (String account : replica.statement(sql -> sql.select(ACCOUNT.ID)
                .from(ACCOUNT)
                .where(accounts(criteria))
                .orderBy(ACCOUNT.SEQ)
                .fetch(ACCOUNT.ID))) {
            ListPosition after = null;
            do {
                Results chunk = page(criteria.within(account), after, EXPORT_CHUNK);
                chunk.items().forEach(action);
                after = chunk.next();
            } while (after != null);
        }
    }

    private static Results read(DSLContext sql, List<QueryPart> sources, int limit, @Nullable Instant horizon) {
        QueryPart all = sources.stream()
                .reduce((some, more) -> DSL.sql("({0}) union ({1})", some, more))
                .orElseThrow();
        List<Record> rows =
                sql.resultQuery(PAGE, all, DSL.inline(limit)).coerce(COLUMNS).fetch();
        List<OwnedPayment> items = rows.stream()
                .map(row -> new OwnedPayment(
                        Payment.of(row.into(PAYMENT)), row.get(ACCOUNT_ID), row.get(ACCOUNT_NAME), row.get(API_KEY_ID)))
                .toList();
        boolean more = !rows.isEmpty() && rows.getFirst().get(TOTAL) > rows.size();
        ListPosition beyond = horizon == null ? null : new ListPosition(horizon, 0);
        return new Results(items, more ? items.getLast().position() : beyond);
    }

    /** One condition for each index in which the text may name a group. */
    private static List<Condition> groups(SearchCriteria criteria) {
        return criteria.spellings().stream()
                .flatMap(text -> Stream.of(PAYMENT.REFERENCE, PAYMENT.CUSTOMER, PAYMENT.BATCH)
                        .map(column -> column.eq(text)))
                .toList();
    }

    private static Condition accounts(SearchCriteria criteria) {
        Condition accounts = criteria.accountId() == null ? DSL.trueCondition() : ACCOUNT.ID.eq(criteria.accountId());
        return criteria.apiKeyId() == null
                ? accounts
                : accounts.and("seq = (select account_seq from api_key where id = ?)", criteria.apiKeyId());
    }

    private static List<Condition> ofKey(SearchCriteria criteria) {
        return Stream.ofNullable(criteria.apiKeyId())
                .map(id -> DSL.condition("api_key_seq = (select seq from api_key where id = ?)", id))
                .toList();
    }
}
