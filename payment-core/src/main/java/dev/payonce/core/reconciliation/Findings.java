package dev.payonce.core.reconciliation;

import static dev.payonce.schema.generated.Tables.FINDING;

import dev.payonce.core.payments.Payment;
import dev.payonce.platform.db.ArrayColumns;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;
import dev.payonce.schema.generated.enums.FindingKind;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Writes findings. A finding is open, and on the attention list, until an operator resolves it. It then stays resolved
 * whenever it is found again with the same detail.
 */
public record Findings(Database database) {
    private static final SqlFile<Void> ADD = SqlFile.load(Findings.class, "add-findings.sql", Void.class);
    private static final SqlFile<Void> RESOLVE = SqlFile.load(Findings.class, "resolve-finding.sql", Void.class);
    private static final ArrayColumns<Finding> COLUMNS = new ArrayColumns<Finding>()
            .and("kind", Finding::kind)
            .and("payment_id", Finding::paymentId)
            .and("refund_id", Finding::refundId)
            .and("gateway_reference", Finding::gatewayReference)
            .and("detail", Finding::detail);

    /** Adds a finding outside any reconciliation. */
    public void raise(Finding finding) {
        add(null, List.of(finding));
    }

    /** Whether the gateway has been found to lack the payment's intent since that time, resolved or not. */
    public boolean wasFoundMissingSince(Payment payment, Instant time) {
        return database.statement(sql -> sql.fetchExists(
                FINDING,
                FINDING.KIND.eq(FindingKind.missing_at_gateway),
                FINDING.GATEWAY_REFERENCE.eq(payment.gatewayReference()),
                FINDING.FOUND_AT.ge(time)));
    }

    /** Leaves out those that the reconciliation has found before. */
    void add(@Nullable Long reconciliationSeq, List<Finding> findings) {
        if (!findings.isEmpty()) {
            database.statement(ADD.with(COLUMNS, findings).with("reconciliation", reconciliationSeq)::execute);
        }
    }

    /** Also resolves the same finding of other reconciliations. False if no open finding has this seq. */
    boolean resolve(long seq) {
        return database.statement(RESOLVE.with("seq", seq)::execute) > 0;
    }
}
