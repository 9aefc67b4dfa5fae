package dev.payonce.core.reconciliation;

import static dev.payonce.schema.generated.Tables.FINDING;
import static dev.payonce.schema.generated.Tables.RECONCILIATION;

import com.fasterxml.jackson.annotation.JsonIgnore;
import dev.payonce.core.JsonColumns;
import dev.payonce.core.ResultPage;
import dev.payonce.outbox.Priority;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.tables.records.ReconciliationRecord;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jooq.Condition;
import org.jooq.Field;
import org.jooq.impl.DSL;
import org.jspecify.annotations.Nullable;

/** Asks for reconciliations, and reads what they found. A worker does each one, a page for each attempt. */
public final class Reconciliations {
    private static final String REQUEST =
            """
            with created as (
                insert into reconciliation (range_from, range_to, repair, hourly) %%s
                on conflict do nothing returning *),
            scheduled as (
                insert into outbox (id, kind, flow, priority) select seq, 'reconciliation', 0, %d from created)
            select %s from created reconciliation
            """.formatted(Priority.STATUS_CHECK.rank(), JsonColumns.columns(RECONCILIATION));

    private static final String ON_REQUEST = REQUEST.formatted("values (?::timestamptz, ?::timestamptz, ?, false)");

    // It goes on where the last one that finished ended, and stays five minutes behind, in case the gateway's clock is.
    private static final String HOURLY = REQUEST.formatted("""
            select coalesce((select range_to from reconciliation where hourly and status = 'finished'
                             order by created_at desc limit 1), began - interval '5 minutes'),
                   now() - interval '5 minutes', false, true
            from (select created_at as began from account order by seq limit 1) first_account
            where began <= now() - interval '1 hour' and not exists (
                select from reconciliation
                where hourly and status = any(enum_range(null::reconciliation_status)) and created_at > now() - interval '1 hour')
            """);

    private static final String RESOLVE = """
            update finding set resolved_at = now()
            where resolved_at is null and (kind, gateway_reference) =
                (select kind, gateway_reference from finding where seq = ? and resolved_at is null)
            """;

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

    public record Numbered(long seq, Finding finding) {}

    private final Database database;

    public Reconciliations(Database database) {
        this.database = database;
    }

    public View request(Instant from, Instant to, boolean repair) {
        return view(
                database.statement(sql -> sql.resultQuery(ON_REQUEST, from.toString(), to.toString(), repair)
                        .coerce(RECONCILIATION)
                        .fetchSingle()),
                0);
    }

    /** Asks for the hourly one, unless the last began within the hour or still runs. */
    public void requestHourly() {
        database.statement(sql -> sql.fetch(HOURLY));
    }

    public Optional<View> find(String id) {
        return read(RECONCILIATION.ID.eq(id), 1).stream().findFirst();
    }

    /** The newest first. */
    public ResultPage<View> list(long beforeSeq, int limit) {
        return ResultPage.of(read(RECONCILIATION.SEQ.lt(beforeSeq), limit + 1), limit);
    }

    /** In the order in which they were found. */
    public ResultPage<Numbered> findings(View run, long afterSeq, int limit) {
        return ResultPage.of(
                database.statement(sql -> sql.selectFrom(FINDING)
                        .where(FINDING.RECONCILIATION_SEQ.eq(run.seq()))
                        .and(FINDING.SEQ.gt(afterSeq))
                        .orderBy(FINDING.SEQ)
                        .limit(DSL.inline(limit + 1))
                        .fetch(row -> new Numbered(
                                row.getSeq(),
                                new Finding(
                                        row.getKind(),
                                        row.getPaymentId(),
                                        row.getRefundId(),
                                        row.getGatewayReference(),
                                        row.getDetail())))),
                limit);
    }

    /** Takes a finding off the attention list until a reconciliation finds it again. False if no open one has this id. */
    public boolean resolve(String id) {
        return id.matches("fnd_\\d{1,18}")
                && database.statement(sql -> sql.execute(RESOLVE, Long.parseLong(id.substring("fnd_".length())))) > 0;
    }

    private List<View> read(Condition which, int limit) {
        Field<Integer> findings =
                DSL.field(DSL.selectCount().from(FINDING).where(FINDING.RECONCILIATION_SEQ.eq(RECONCILIATION.SEQ)));
        return database.statement(sql -> sql.select(RECONCILIATION.fields())
                .select(findings)
                .from(RECONCILIATION)
                .where(which)
                .orderBy(RECONCILIATION.SEQ.desc())
                .limit(DSL.inline(limit))
                .fetch(row -> view(row.into(RECONCILIATION), row.get(findings))));
    }

    private static View view(ReconciliationRecord row, int findings) {
        return new View(
                row.getSeq(),
                row.getId(),
                row.getStatus().getLiteral(),
                row.getRangeFrom(),
                row.getRangeTo(),
                row.getRepair(),
                row.getHourly(),
                row.getCompared(),
                row.getError(),
                row.getCreatedAt(),
                row.getEndedAt(),
                findings);
    }
}
