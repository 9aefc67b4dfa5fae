package dev.payonce.core.refunds;

import dev.payonce.core.payments.Refusal;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.generated.enums.OutboxKind;

/** Sends a refund under a new key, on an operator's word that the gateway will never complete its earlier send. */
public record RefundResends(Database database) {
    /** SQL for whether a row named {@code refund} waits for a person. One that cannot fit twice first gets a new key by itself. */
    public static final String POSSIBLE = """
            refund.status = 'unknown' and refund.round_closed
            and (refund.round > 0 or 2 * refund.amount <= (select amount_captured from payment where seq = refund.payment_seq))""";

    private static final String RESEND = """
            with altered as (
                update refund set version = version + 1, updated_at = now(), round = round + 1, round_closed = false,
                    may_complete_late = false, marked_at = null, round_began_at = null
                where seq = ? and %s
                returning seq, account_seq)
            %s
            """.formatted(POSSIBLE, Outbox.wake(OutboxKind.refund, "table altered"));

    /** The worker still lists first, and sends nothing if the refund has appeared meanwhile. */
    public void resend(Refund refund) {
        if (database.statement(sql -> sql.execute(RESEND, refund.seq())) == 0) {
            throw new Refusal(
                    Refusal.Kind.CONFLICT,
                    "Only a refund that waits for a person can be sent again, and this one does not. It is "
                            + refund.status() + ".");
        }
    }
}
