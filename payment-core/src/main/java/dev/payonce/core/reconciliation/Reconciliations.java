package dev.payonce.core.reconciliation;

import static dev.payonce.schema.generated.Tables.FINDING;
import static dev.payonce.schema.generated.Tables.RECONCILIATION;
import static org.jooq.Records.mapping;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.payonce.core.ResultPage;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.time.Instant;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.DSLContext;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Requests reconciliations, and reads what they found. Workers run them: see {@link ReconciliationRun}. */
public record Reconciliations(Database database) {
    private static final SqlFile<Long> HOURLY =
            SqlFile.load(Reconciliations.class, "request-hourly.sql", Long.class, Outbox.SQL_CONSTANTS);

    /** A reconciliation as JSON. */
    public record View(
            @JsonIgnore long seq,
            String id,
            String status,
            Instant from,
            Instant to,
            boolean repair,
            boolean hourly,
            long compared,
            @Nullable String error,
            Instant createdAt,
            @Nullable Instant endedAt,
            int findingCount) {}

    /** A finding as JSON, with its place in a list. */
    public record Numbered(
            @JsonIgnore long seq,
            @JsonUnwrapped Finding finding,
            @Nullable Instant resolvedAt) {}

    public View request(Instant from, Instant to, boolean repair) {
        return database.transaction(sql -> {
            long seq = sql.insertInto(RECONCILIATION)
                    .set(RECONCILIATION.RANGE_FROM, from)
                    .set(RECONCILIATION.RANGE_TO, to)
                    .set(RECONCILIATION.REPAIR, repair)
                    .set(RECONCILIATION.HOURLY, false)
                    .returning(RECONCILIATION.SEQ)
                    .fetchSingle()
                    .getSeq();
            Outbox.addReconciliation(sql, seq);
            return read(sql, RECONCILIATION.SEQ.eq(seq), 1).items().getFirst();
        });
    }

    /** Requests the hourly one, unless the last began within the hour or still runs. */
    public void requestHourly() {
        database.statement(HOURLY.call()::fetch);
    }

    public Optional<View> find(String id) {
        return database.statement(sql -> read(sql, RECONCILIATION.ID.eq(id), 1)).items().stream()
                .findFirst();
    }

    /** Newest first. */
    public ResultPage<View> list(long beforeSeq, int limit) {
        return database.statement(sql -> read(sql, RECONCILIATION.SEQ.lt(beforeSeq), limit));
    }

    /** In the order in which they were found. */
    public ResultPage<Numbered> findings(View run, long afterSeq, int limit) {
        return database.statement(sql -> ResultPage.fetch(
                sql.selectFrom(FINDING)
                        .where(FINDING.RECONCILIATION_SEQ.eq(run.seq()), FINDING.SEQ.gt(afterSeq))
                        .orderBy(FINDING.SEQ),
                limit,
                row -> new Numbered(
                        row.getSeq(),
                        new Finding(
                                row.getKind(),
                                row.getPaymentId(),
                                row.getRefundId(),
                                row.getGatewayReference(),
                                row.getDetail()),
                        row.getResolvedAt())));
    }

    /** Takes a finding off the attention list until its facts change. False if no open one has this id. */
    public boolean resolve(String id) {
        return id.matches("fnd_\\d{1,18}")
                && new Findings(database).resolve(Long.parseLong(id.substring("fnd_".length())));
    }

    private static ResultPage<View> read(DSLContext sql, Condition which, int limit) {
        var columns = sql.select(
                RECONCILIATION.SEQ,
                RECONCILIATION.ID,
                RECONCILIATION.STATUS.cast(String.class),
                RECONCILIATION.RANGE_FROM,
                RECONCILIATION.RANGE_TO,
                RECONCILIATION.REPAIR,
                RECONCILIATION.HOURLY,
                RECONCILIATION.COMPARED,
                RECONCILIATION.ERROR,
                RECONCILIATION.CREATED_AT,
                RECONCILIATION.ENDED_AT,
                DSL.field(DSL.selectCount().from(FINDING).where(FINDING.RECONCILIATION_SEQ.eq(RECONCILIATION.SEQ))));
        return ResultPage.fetch(
                columns.from(RECONCILIATION).where(which).orderBy(RECONCILIATION.SEQ.desc()),
                limit,
                mapping(View::new));
    }
}
