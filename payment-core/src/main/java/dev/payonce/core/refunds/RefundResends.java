package dev.payonce.core.refunds;

import dev.payonce.core.payments.Refusal;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.platform.db.SqlFile;

/** Sends a refund under a new key, on an operator's word that the gateway will never complete its earlier send. */
public record RefundResends(Database database) {
    private static final SqlFile<Void> RESEND =
            SqlFile.load(RefundResends.class, "resend.sql", Void.class, Outbox.SQL_CONSTANTS);

    /** The worker still lists first, and sends nothing if the refund has appeared meanwhile. */
    public void resend(Refund refund) {
        if (database.statement(RESEND.with("seq", refund.seq())::execute) == 0) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "Only a refund that waits for a person can be sent again, and this one does not. It is "
                            + refund.status() + ".");
        }
    }
}
