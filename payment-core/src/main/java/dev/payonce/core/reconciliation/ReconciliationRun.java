package dev.payonce.core.reconciliation;

import static dev.payonce.schema.generated.Tables.ACCOUNT;
import static dev.payonce.schema.generated.Tables.AWAITED;
import static dev.payonce.schema.generated.Tables.RECONCILIATION;
import static java.util.Objects.requireNonNullElse;

import dev.payonce.outbox.Lane;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Outbox;
import dev.payonce.outbox.Pace;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.ReconciliationPhase;
import dev.payonce.schema.generated.enums.ReconciliationStatus;
import dev.payonce.schema.generated.tables.records.ReconciliationRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** A reconciliation in a worker's hands. Only {@link #advance} and {@link #fail} are fenced; the rest may be repeated. */
public final class ReconciliationRun {
    private static final int CHUNK = 5000;

    /** A page is followed by the time of this many requests, so a run takes a quarter of the rate at most. */
    private static final int REQUESTS_BETWEEN_PAGES = 4 * Lane.TOKENS_PER_ROW;

    // A chunk starts at the time at which the last one ended. One commit gives far fewer rows than that one time.
    private static final String AWAIT = """
            with chunk as materialized (
                select seq, %2$s as at, status from %1$s
                where account_seq = ? and %2$s >= ?::timestamptz and %2$s < ?::timestamptz order by %2$s limit %3$d),
            noted as (
                insert into awaited select ?, seq from chunk where status = 'succeeded' on conflict do nothing)
            select case when count(*) = %3$d then max(at) end from chunk
            """;

    private static final String AWAIT_PAYMENTS = AWAIT.formatted("payment", "succeeded_at", CHUNK);
    private static final String AWAIT_REFUNDS = AWAIT.formatted("refund", "created_at", CHUNK);

    private static final ArrayColumns<Finding> FINDINGS = new ArrayColumns<Finding>()
            .and("kind", "finding_kind", Finding::kind)
            .and("payment_id", "text", Finding::paymentId)
            .and("refund_id", "text", Finding::refundId)
            .and("gateway_reference", "text", Finding::gatewayReference)
            .and("detail", "text", Finding::detail);

    private static final String REPORT = """
            insert into finding (kind, payment_id, refund_id, gateway_reference, detail, reconciliation_seq)
            select * from %s, (select ?::bigint) run on conflict do nothing
            """.formatted(FINDINGS.unnest("found"));

    private final Database database;
    private final Lease lease;
    private final ReconciliationRecord row;

    public ReconciliationRun(Database database, Lease lease) {
        this.database = database;
        this.lease = lease;
        this.row = database.statement(sql -> sql.fetchSingle(RECONCILIATION, RECONCILIATION.SEQ.eq(lease.id())));
    }

    public Instant from() {
        return row.getRangeFrom();
    }

    public Instant to() {
        return row.getRangeTo();
    }

    public boolean repairs() {
        return row.getRepair();
    }

    public boolean isHourly() {
        return row.getHourly();
    }

    public ReconciliationPhase phase() {
        return row.getPhase();
    }

    public @Nullable String bookmark() {
        return row.getBookmark();
    }

    /**
     * Notes a chunk of the payments or refunds that succeeded in the range by our books, account by account. Returns the
     * next bookmark, or null after the last chunk.
     */
    public @Nullable String expectSome(boolean refunds, @Nullable String bookmark) {
        String[] parts = (bookmark == null ? "0 " + from() : bookmark).split(" ", 2);
        int account = Integer.parseInt(parts[0]);
        Instant last = database.statement(sql -> sql.resultQuery(
                        refunds ? AWAIT_REFUNDS : AWAIT_PAYMENTS, account, parts[1], to().toString(), lease.id())
                .coerce(RECONCILIATION.RANGE_TO)
                .fetchSingle(RECONCILIATION.RANGE_TO));
        if (last != null) {
            return account + " " + last;
        }
        Integer next = database.statement(sql ->
                sql.fetchValue(DSL.select(DSL.min(ACCOUNT.SEQ)).from(ACCOUNT).where(ACCOUNT.SEQ.gt(account))));
        return next == null ? null : next + " " + from();
    }

    /** The seqs of some that the gateway has not shown. */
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

    /** Stores the findings, and then ticks off what has been compared. */
    public void record(List<Finding> findings, Collection<Long> shown) {
        if (!findings.isEmpty()) {
            database.statement(sql -> sql.execute(REPORT, FINDINGS.of(findings, lease.id())));
        }
        database.statement(sql -> sql.deleteFrom(AWAITED)
                .where(
                        AWAITED.RECONCILIATION_SEQ.eq(lease.id()),
                        AWAITED.SUBJECT.eq(DSL.any(shown.toArray(Long[]::new))))
                .execute());
    }

    /** Goes on at the bookmark or, if there is none, with the next phase. False if the lease has passed on. */
    public boolean advance(@Nullable String bookmark, int compared) {
        List<ReconciliationPhase> phases = List.of(ReconciliationPhase.values());
        int next = phases.indexOf(phase()) + (bookmark == null ? 1 : 0);
        if (next == phases.size()) {
            return end(ReconciliationStatus.finished, null);
        }
        return database.transaction(sql -> {
            double rate = sql.fetchSingle("select " + Pace.RATE + " from lane where name = 'payments'")
                    .get(0, double.class);
            Duration pause = Duration.ofMillis(Math.round(REQUESTS_BETWEEN_PAGES * 1000 / rate));
            return Outbox.postponeIfLeased(sql, lease, new NextStep.Later(pause, Priority.STATUS_CHECK, null))
                    && sql.update(RECONCILIATION)
                                    .set(RECONCILIATION.PHASE, phases.get(next))
                                    .set(RECONCILIATION.BOOKMARK, bookmark)
                                    .set(RECONCILIATION.COMPARED, RECONCILIATION.COMPARED.plus(compared))
                                    .where(RECONCILIATION.SEQ.eq(lease.id()))
                                    .execute()
                            == 1;
        });
    }

    public boolean fail(String error) {
        return end(ReconciliationStatus.failed, error);
    }

    private boolean end(ReconciliationStatus status, @Nullable String error) {
        return database.transaction(sql -> Outbox.finishIfLeased(sql, lease)
                && sql.update(RECONCILIATION)
                                .set(RECONCILIATION.STATUS, status)
                                .set(RECONCILIATION.ERROR, error)
                                .set(RECONCILIATION.ENDED_AT, DSL.currentInstant())
                                .where(RECONCILIATION.SEQ.eq(lease.id()))
                                .execute()
                        == 1);
    }
}
