package dev.payonce.core.reconciliation;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.AWAITED;
import static dev.payonce.schema.generated.Tables.LANE;
import static dev.payonce.schema.generated.Tables.PAYMENT;
import static dev.payonce.schema.generated.Tables.RECONCILIATION;
import static dev.payonce.schema.generated.Tables.REFUND;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.outbox.Lane;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Priority;
import dev.payonce.outbox.RateLimiter;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.LaneName;
import dev.payonce.schema.generated.enums.PaymentStatus;
import dev.payonce.schema.generated.enums.ReconciliationPhase;
import dev.payonce.schema.generated.enums.ReconciliationStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jooq.Record3;
import org.jooq.UpdateWhereStep;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/**
 * One leased step of a reconciliation, which compares one page. Only {@link #advance} and {@link #fail} check the lease.
 * The other writes may safely be repeated.
 */
public record ReconciliationRun(
        Database database,
        Lease lease,
        Instant from,
        Instant to,
        boolean repairs,
        boolean isHourly,
        ReconciliationPhase phase,
        @Nullable String bookmark) {
    private static final int CHUNK = 5000;

    /** After each page the run waits for the time of this many requests, so it takes a quarter of the rate at most. */
    private static final int REQUESTS_BETWEEN_PAGES = 4 * Lane.TOKENS_PER_ROW;

    public static ReconciliationRun read(Database database, Lease lease) {
        var row = database.statement(sql -> sql.fetchSingle(RECONCILIATION, RECONCILIATION.SEQ.eq(lease.id())));
        return new ReconciliationRun(
                database,
                lease,
                row.getRangeFrom(),
                row.getRangeTo(),
                row.getRepair(),
                row.getHourly(),
                row.getPhase(),
                row.getBookmark());
    }

    /**
     * Adds to {@code awaited} a chunk of the payments or refunds that our records show as succeeded in the range,
     * account by account. Returns the next bookmark, or null after the last chunk.
     */
    public @Nullable String expectSome(boolean refunds, @Nullable String bookmark) {
        String[] parts = (bookmark == null ? "0 " + from() : bookmark).split(" ", 2);
        int account = Integer.parseInt(parts[0]);
        // A chunk starts at the time at which the last one ended. Far fewer rows than a chunk share one time.
        var time = refunds ? REFUND.CREATED_AT : PAYMENT.SUCCEEDED_AT;
        var subjects = refunds
                ? DSL.select(REFUND.SEQ, time, REFUND.STATUS).from(REFUND).where(REFUND.ACCOUNT_SEQ.eq(account))
                : DSL.select(PAYMENT.SEQ, time, PAYMENT.STATUS).from(PAYMENT).where(PAYMENT.ACCOUNT_SEQ.eq(account));
        var chunk = database.statement(sql -> sql.fetch(subjects.and(time.ge(Instant.parse(parts[1])))
                .and(time.lt(to()))
                .orderBy(time)
                .limit(DSL.inline(CHUNK))));
        Long[] succeeded = chunk.stream()
                .filter(each -> each.value3() == PaymentStatus.succeeded)
                .map(Record3::value1)
                .toArray(Long[]::new);
        database.execute(sql -> sql.insertInto(AWAITED)
                .select(DSL.select(DSL.val(lease.id()), DSL.asterisk()).from(DSL.unnest(DSL.val(succeeded))))
                .onConflictDoNothing());
        if (chunk.size() == CHUNK) {
            return account + " " + chunk.getLast().value2();
        }
        Integer next = database.statement(sql ->
                sql.fetchValue(DSL.select(DSL.min(ACCOUNT.SEQ)).from(ACCOUNT).where(ACCOUNT.SEQ.gt(account))));
        return next == null ? null : next + " " + from();
    }

    /** The seqs of some expected payments and refunds that the gateway's lists have not shown. */
    public List<Long> unmatched(int limit) {
        return database.statement(sql -> sql.select(AWAITED.SUBJECT)
                .from(AWAITED)
                .where(
                        AWAITED.RECONCILIATION_SEQ.eq(lease.id()),
                        AWAITED.SUBJECT.gt(Long.parseLong(requireNonNullElse(bookmark(), "0"))))
                .orderBy(AWAITED.SUBJECT)
                .limit(limit)
                .fetch(AWAITED.SUBJECT));
    }

    /** Stores the findings, and then stops expecting what the gateway has shown. */
    public void record(List<Finding> findings, Collection<Long> shown) {
        new Findings(database).add(lease.id(), findings);
        database.execute(sql -> sql.deleteFrom(AWAITED)
                .where(
                        AWAITED.RECONCILIATION_SEQ.eq(lease.id()),
                        AWAITED.SUBJECT.eq(DSL.any(shown.toArray(Long[]::new)))));
    }

    /** Stores the bookmark or, if there is none, moves to the next phase. False if the lease is no longer valid. */
    public boolean advance(@Nullable String bookmark, int compared) {
        List<ReconciliationPhase> phases = List.of(ReconciliationPhase.values());
        int next = phases.indexOf(phase()) + (bookmark == null ? 1 : 0);
        if (next == phases.size()) {
            return end(ReconciliationStatus.finished, null);
        }
        return database.transaction(sql -> {
            double rate = sql.fetchValue(
                    DSL.select(RateLimiter.ALLOWED_RATE).from(LANE).where(LANE.NAME.eq(LaneName.payments)));
            Duration pause = Duration.ofMillis(Math.round(REQUESTS_BETWEEN_PAGES * 1000 / rate));
            return Outbox.postponeIfLeased(sql, lease, new NextStep.Later(pause, Priority.STATUS_CHECK, null))
                    && update(sql.update(RECONCILIATION)
                            .set(RECONCILIATION.PHASE, phases.get(next))
                            .set(RECONCILIATION.BOOKMARK, bookmark)
                            .set(RECONCILIATION.COMPARED, RECONCILIATION.COMPARED.plus(compared)));
        });
    }

    public boolean fail(String error) {
        return end(ReconciliationStatus.failed, error);
    }

    private boolean end(ReconciliationStatus status, @Nullable String error) {
        return database.transaction(sql -> Outbox.finishIfLeased(sql, lease)
                && update(sql.update(RECONCILIATION)
                        .set(RECONCILIATION.STATUS, status)
                        .set(RECONCILIATION.ERROR, error)
                        .set(RECONCILIATION.ENDED_AT, DSL.currentInstant())));
    }

    private boolean update(UpdateWhereStep<?> changes) {
        return changes.where(RECONCILIATION.SEQ.eq(lease.id())).execute() == 1;
    }
}
