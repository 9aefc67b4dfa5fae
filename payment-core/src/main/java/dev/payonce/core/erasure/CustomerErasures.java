package dev.payonce.core.erasure;

import static dev.payonce.schema.generated.Tables.CUSTOMER_ERASURE;
import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.accounts.Caller;
import dev.payonce.core.payments.Intake;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.PaymentStatus;
import dev.payonce.schema.generated.tables.records.CustomerErasureRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jooq.Condition;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * Erases the payments that a customer has when that is asked for, a page at a time. The pages are in order of status
 * and then of time. A status only ever moves forward in that order, so no payment can slip behind the cursor.
 */
public record CustomerErasures(Database database) {
    private static final int PAGE = 500;

    /** Workers erase the rest of a customer who has more. */
    private static final int PAGES_BEFORE_ANSWER = 4;

    private static final SqlFile<Row> NEXT_PAGE =
            SqlFile.load(CustomerErasures.class, "customer-page.sql", Row.class, Map.of("PAGE", PAGE));

    private record Row(long seq, PaymentStatus status, Instant createdAt) {}

    /** {@code finishedAt} is null while some of the payments still have their text. */
    public record View(
            String customer, Instant requestedAt, @Nullable Instant finishedAt) {}

    /** Empty if the account has no payment of that customer. */
    public Optional<View> erase(Caller caller, String customer) {
        Condition which = keyIs(caller.accountSeq(), customer);
        Condition uncovered = find(which).map(CustomerErasures::notCoveredBy).orElse(DSL.noCondition());
        if (hasPayment(caller, customer, uncovered)) {
            start(caller, customer);
        }
        Optional<CustomerErasureRecord> erasure = find(which);
        for (int page = 0; page < PAGES_BEFORE_ANSWER && isUnfinished(erasure); page++) {
            erasePage(erasure.orElseThrow());
            erasure = find(which);
        }
        return erasure.map(row -> new View(customer, row.getRequestedAt(), row.getFinishedAt()));
    }

    /** Erases a page of each account's oldest unfinished request. Returns whether there may be more. */
    public boolean eraseSome() {
        List<CustomerErasureRecord> oldest = database.statement(sql -> sql.select(CUSTOMER_ERASURE.fields())
                .distinctOn(CUSTOMER_ERASURE.ACCOUNT_SEQ)
                .from(CUSTOMER_ERASURE)
                .where(CUSTOMER_ERASURE.FINISHED_AT.isNull())
                .orderBy(CUSTOMER_ERASURE.ACCOUNT_SEQ, CUSTOMER_ERASURE.REQUESTED_AT)
                .fetchInto(CUSTOMER_ERASURE));
        oldest.forEach(this::erasePage);
        return !oldest.isEmpty();
    }

    /** A repeat starts over only for these payments, so a client that repeats until it has finished gets there. */
    private static Condition notCoveredBy(CustomerErasureRecord earlier) {
        Duration overlap = earlier.getFinishedAt() == null ? Duration.ZERO : Intake.ACCEPTS_END_WITHIN;
        return PAYMENT.CREATED_AT.gt(earlier.getRequestedAt().minus(overlap)).and(PAYMENT.ERASED_AT.isNull());
    }

    /** Each status is read from its own range of the index, so that a bound on the time spares the older payments. */
    private boolean hasPayment(Caller caller, String customer, Condition wanted) {
        List<Condition> inEachStatus = Stream.of(PaymentStatus.values())
                .map(status -> DSL.exists(DSL.selectOne()
                        .from(PAYMENT)
                        .where(PAYMENT.ACCOUNT_SEQ.eq(caller.accountSeq()), PAYMENT.CUSTOMER.eq(customer))
                        .and(PAYMENT.STATUS.eq(DSL.inline(status)).and(wanted))))
                .toList();
        return database.statement(sql -> sql.fetchValue(DSL.or(inEachStatus)));
    }

    private void start(Caller caller, String customer) {
        database.execute(sql -> sql.insertInto(CUSTOMER_ERASURE)
                .set(CUSTOMER_ERASURE.ACCOUNT_SEQ, caller.accountSeq())
                .set(CUSTOMER_ERASURE.CUSTOMER, customer)
                .onConflict(CUSTOMER_ERASURE.ACCOUNT_SEQ, CUSTOMER_ERASURE.CUSTOMER)
                .doUpdate()
                .set(CUSTOMER_ERASURE.REQUESTED_AT, DSL.currentInstant())
                .set(CUSTOMER_ERASURE.STATUS, DSL.excluded(CUSTOMER_ERASURE.STATUS))
                .set(CUSTOMER_ERASURE.CREATED_AT, DSL.excluded(CUSTOMER_ERASURE.CREATED_AT))
                .setNull(CUSTOMER_ERASURE.FINISHED_AT));
    }

    private void erasePage(CustomerErasureRecord erasure) {
        List<Row> page = database.statement(NEXT_PAGE
                .with("account", erasure.getAccountSeq())
                .with("customer", erasure.getCustomer())
                .with("status", erasure.getStatus().getLiteral())
                .with("created_at", erasure.getCreatedAt())::fetch);
        new PaymentErasures(database)
                .erase(page.stream()
                        .filter(row -> !row.createdAt().isAfter(erasure.getRequestedAt()))
                        .map(Row::seq)
                        .toList());
        // Somebody else may have moved the cursor on, or started over.
        Condition unchanged = keyIs(erasure.getAccountSeq(), erasure.getCustomer())
                .and(DSL.row(CUSTOMER_ERASURE.REQUESTED_AT, CUSTOMER_ERASURE.STATUS, CUSTOMER_ERASURE.CREATED_AT)
                        .eq(erasure.getRequestedAt(), erasure.getStatus(), erasure.getCreatedAt()));
        Map<?, ?> progress = page.size() < PAGE
                ? Map.of(CUSTOMER_ERASURE.FINISHED_AT, DSL.currentInstant())
                : Map.of(
                        CUSTOMER_ERASURE.STATUS,
                        page.getLast().status(),
                        CUSTOMER_ERASURE.CREATED_AT,
                        page.getLast().createdAt());
        database.execute(sql -> sql.update(CUSTOMER_ERASURE).set(progress).where(unchanged));
    }

    private Optional<CustomerErasureRecord> find(Condition which) {
        return database.statement(sql -> sql.fetchOptional(CUSTOMER_ERASURE, which));
    }

    private static boolean isUnfinished(Optional<CustomerErasureRecord> erasure) {
        return erasure.filter(row -> row.getFinishedAt() == null).isPresent();
    }

    private static Condition keyIs(int accountSeq, String customer) {
        return CUSTOMER_ERASURE.ACCOUNT_SEQ.eq(accountSeq).and(CUSTOMER_ERASURE.CUSTOMER.eq(customer));
    }
}
