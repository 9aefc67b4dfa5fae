package dev.payonce.rivals.textbook;

import static dev.payonce.schema.generated.Tables.PAYMENT;

import dev.payonce.core.JsonColumns;
import dev.payonce.core.charges.ChargeState;
import dev.payonce.core.charges.ChargeStore;
import dev.payonce.core.charges.ChargeUpdate;
import dev.payonce.core.charges.Claim;
import dev.payonce.core.charges.SendPermission;
import dev.payonce.core.payments.Status;
import dev.payonce.core.payments.store.GroupedChargeStore;
import dev.payonce.outbox.Lease;
import dev.payonce.outbox.NextStep;
import dev.payonce.outbox.Outbox;
import dev.payonce.platform.db.Database;
import dev.payonce.schema.Migration;
import java.util.List;
import java.util.Optional;
import org.jooq.DSLContext;

/** One transaction for each claim, each mark and each settlement. */
final class TextbookCharges implements ChargeStore {
    private static final String LOCK = """
            select case when ? then send_permission(payment.*, (select pass_gate(%d)), (select held_before()))
                else 'granted' end
            from payment, outbox
            where payment.seq = ? and outbox.id = payment.seq and outbox.lease = ? for update
            """.formatted(Migration.VERSION);

    private static final String INSERT_EVENT = """
            insert into event select (payment_event(payment.*, 'payment.' || status, (select transaction_number()))).*
            from payment where seq = ?
            """;

    private final Database database;

    TextbookCharges(Database database) {
        this.database = database;
    }

    @Override
    public List<Claim> claim(List<Long> outboxIds) {
        return GroupedChargeStore.claim(database, outboxIds);
    }

    @Override
    public Optional<SendPermission> writeIfLeased(ChargeUpdate change) {
        return database.transaction(sql -> {
            Optional<SendPermission> gate = fence(sql, change);
            if (gate.equals(Optional.of(SendPermission.GRANTED)) && change.altersPayment()) {
                alter(sql, change);
            }
            return gate;
        });
    }

    /** Finishes, gives back or just locks the outbox row, if this attempt still has it. */
    private static Optional<SendPermission> fence(DSLContext sql, ChargeUpdate change) {
        Lease lease = change.lease();
        return switch (change.next()) {
            case NextStep.Finish _ ->
                Optional.of(SendPermission.GRANTED).filter(_ -> Outbox.finishIfLeased(sql, lease));
            case NextStep.Later later ->
                Optional.of(SendPermission.GRANTED).filter(_ -> Outbox.postponeIfLeased(sql, lease, later));
            case NextStep.Keep _ ->
                sql.fetchOptional(LOCK, change.movesMoney(), lease.id(), lease.token())
                        .map(row -> SendPermission.of(row.get(0, String.class)));
        };
    }

    private static void alter(DSLContext sql, ChargeUpdate change) {
        ChargeState after = change.after();
        sql.update(PAYMENT)
                .set(PAYMENT.STATUS, after.status().stored())
                .set(PAYMENT.CREATE_ROUND, after.createRound())
                .set(PAYMENT.GATEWAY_REFERENCE, after.intent())
                .set(PAYMENT.MARKED, after.confirmMayHaveBeenSent())
                .set(PAYMENT.FAILURE, JsonColumns.json(after.failure()))
                .set(PAYMENT.AMOUNT_CAPTURED, after.captured())
                .set(PAYMENT.VERSION, PAYMENT.VERSION.plus(1))
                .set(PAYMENT.UPDATED_AT, Times.NOW)
                .set(PAYMENT.SUCCEEDED_AT, after.status() == Status.SUCCEEDED ? Times.NOW : PAYMENT.SUCCEEDED_AT)
                .where(PAYMENT.SEQ.eq(change.lease().id()))
                .execute();
        if (change.hasEvent()) {
            sql.execute(INSERT_EVENT, change.lease().id());
        }
    }
}
