package dev.payonce.core.reconciliation;

import static dev.payonce.schema.generated.Tables.FINDING;
import static org.jooq.impl.DSL.val;

import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import java.util.List;
import org.jooq.Condition;
import org.jooq.impl.DSL;

/** Writes findings. A finding is open, and on the attention list, until an operator resolves it. */
public record Findings(Database database) {
    private static final SqlFile<Void> ADD = SqlFile.load(Findings.class, "add-findings.sql", Void.class);
    private static final ArrayColumns<Finding> COLUMNS = new ArrayColumns<Finding>()
            .and("kind", Finding::kind)
            .and("payment_id", Finding::paymentId)
            .and("refund_id", Finding::refundId)
            .and("gateway_reference", Finding::gatewayReference)
            .and("detail", Finding::detail);

    private static final Condition OPEN = FINDING.RESOLVED_AT.isNull();

    /** Adds a finding outside any reconciliation, unless the same one is open already. */
    public void raise(Finding finding) {
        var same = DSL.selectOne()
                .from(FINDING)
                .where(OPEN, FINDING.KIND.eq(finding.kind()), FINDING.GATEWAY_REFERENCE.eq(finding.gatewayReference()));
        database.execute(sql -> sql.insertInto(FINDING)
                .columns(FINDING.KIND, FINDING.PAYMENT_ID, FINDING.REFUND_ID, FINDING.GATEWAY_REFERENCE, FINDING.DETAIL)
                .select(DSL.select(
                                val(finding.kind()),
                                val(finding.paymentId(), String.class),
                                val(finding.refundId(), String.class),
                                val(finding.gatewayReference()),
                                val(finding.detail()))
                        .whereNotExists(same)));
    }

    /** Leaves out those that the reconciliation has found before. */
    void add(long reconciliationSeq, List<Finding> findings) {
        if (!findings.isEmpty()) {
            database.statement(ADD.with(COLUMNS, findings).with("reconciliation", reconciliationSeq)::execute);
        }
    }

    /** Also resolves the same finding of other reconciliations. False if no open finding has this seq. */
    boolean resolve(long seq) {
        var same = DSL.select(FINDING.KIND, FINDING.GATEWAY_REFERENCE)
                .from(FINDING)
                .where(OPEN, FINDING.SEQ.eq(seq));
        int resolved = database.execute(sql -> sql.update(FINDING)
                .set(FINDING.RESOLVED_AT, DSL.currentInstant())
                .where(OPEN, DSL.row(FINDING.KIND, FINDING.GATEWAY_REFERENCE).eq(same)));
        return resolved > 0;
    }
}
