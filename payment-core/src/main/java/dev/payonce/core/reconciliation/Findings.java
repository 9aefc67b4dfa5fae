package dev.payonce.core.reconciliation;

import dev.payonce.platform.db.Database;

/** Raises a finding outside any reconciliation. */
public record Findings(Database database) {
    private static final String RAISE = """
            insert into finding (kind, payment_id, refund_id, gateway_reference, detail)
            select * from (select ?::finding_kind, ?::text, ?::text, ?::text, ?::text) found(kind, payment, refund, reference)
            where not exists (
                select from finding where resolved_at is null and kind = found.kind and gateway_reference = found.reference)
            """;

    /** Unless the same is open already. */
    public void raise(Finding finding) {
        database.statement(sql -> sql.execute(
                RAISE,
                finding.kind().getLiteral(),
                finding.paymentId(),
                finding.refundId(),
                finding.gatewayReference(),
                finding.detail()));
    }
}
